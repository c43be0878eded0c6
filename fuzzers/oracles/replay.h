/* Runs our fuzz targets on the crash files that fuzzing engines leave. */
#ifndef SF_ORACLES_REPLAY_H
#define SF_ORACLES_REPLAY_H

/* Starts the line on which a target names the property that failed. ClusterFuzz groups crashes by the rest. */
#define SF_PROPERTY_PREFIX "ASSERTION FAILED: "

/* When this is set, a target writes the program that its input stands for to the file that it names. */
#define SF_SHOW_VARIABLE "SHADEFRAY_SHOW"

#endif
