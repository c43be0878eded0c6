/* The GPU reducer's edits. Each works on one program of a file, and asks the engine about each site in turn. */
#ifndef SF_REDUCERS_GPU_PASSES_H
#define SF_REDUCERS_GPU_PASSES_H

#include "core/gpu/text.h"
#include "reducers/pass.h"

typedef void sf_gpu_reduction(struct sf_edit *edit, struct sf_gpu_program *program);

sf_gpu_reduction sf_gpu_reduce_flatten, sf_gpu_reduce_blocks, sf_gpu_reduce_merge, sf_gpu_reduce_marks,
    sf_gpu_reduce_edges;

#endif
