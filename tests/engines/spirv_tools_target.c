/* Someone else's fuzz target: it calls libSPIRV-Tools and knows nothing of shadefray. It logs a letter per input, V for
 * valid or I for invalid, to the file that VERDICTS names. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <spirv-tools/libspirv.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    uint32_t *words = memcpy(malloc(size + 1), data, size);
    spv_diagnostic diagnostic = NULL;
    spv_result_t result = spvValidateBinary(context, words, size / 4, &diagnostic);
    int log = open(getenv("VERDICTS") ? getenv("VERDICTS") : "/dev/null", O_WRONLY | O_CREAT | O_APPEND, 0600);

    if (write(log, result == SPV_SUCCESS ? "V" : "I", 1) != 1)
        abort();
    close(log);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    free(words);
    return 0;
}
