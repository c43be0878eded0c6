/* Checks one shader through the library. Build it with:
 *
 *     cc check.c $(pkg-config --cflags --libs shadefray) -o check
 */
#include <stdio.h>
#include <stdlib.h>

#include <shadefray.h>

enum { LARGEST_FILE = 64 << 20 };

static enum sf_verdict check(struct sf_validator *validator, const char *path, const void *data, size_t size)
{
    sf_validator_set(validator, "--target-env", "vulkan1.3");

    enum sf_verdict verdict = sf_validate(validator, data, size);

    if (verdict == SF_VALID)
        printf("%s: valid\n", path);
    if (verdict == SF_ERROR)
        fprintf(stderr, "%s: %s\n", path, sf_validator_error(validator));
    for (size_t i = 0; i < sf_diagnostic_count(validator); i++)
        printf("%s: %s: %s [%s]\n", path, sf_diagnostic_where(validator, i), sf_diagnostic_message(validator, i),
               sf_diagnostic_rule(validator, i));
    return verdict;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: check FILE\n", stderr);
        return SF_ERROR;
    }

    FILE *file = fopen(argv[1], "rb");
    char *data = malloc(LARGEST_FILE + 1);
    size_t size = file && data ? fread(data, 1, LARGEST_FILE + 1, file) : 0;
    struct sf_validator *validator = sf_validator_create();
    enum sf_verdict verdict = SF_ERROR;

    if (file && !ferror(file) && data && validator)
        verdict = check(validator, argv[1], data, size);
    else
        perror(argv[1]);
    if (file)
        fclose(file);
    sf_validator_destroy(validator);
    free(data);
    return (int)verdict;
}
