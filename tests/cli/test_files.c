/* The files that people bring, and the command line around them. */
#include "tests/support/test.h"

#include "tests/support/shell.h"

#define SHADER "$ROOT/corpus/spirv/blur.comp"

static void expect_same_module(const char *make_variant)
{
    shell_expect(0,
                 "shadefray convert " SHADER ".spv --to spvasm -o plain.spvasm && (%s) >variant &&"
                 " shadefray convert variant --to spv | cmp - " SHADER ".spv",
                 make_variant);
}

TEST(assembly_reads_however_it_was_saved)
{
    expect_same_module("sed 's/$/ \\r/; s/  */\\t/' plain.spvasm | sed 's/^;\\t/; /'");
    expect_same_module("printf '\\357\\273\\277'; sed G plain.spvasm | head -c -2");
    expect_same_module("tr '\\n' '\\r' <plain.spvasm");
    expect_same_module("sed '6,$s/%[0-9]*/\\x1b[1;30m&\\x1b[0m/g' plain.spvasm");
    expect_same_module("sed 's/$/\\r/' plain.spvasm | iconv -t UTF-16");
}

TEST(assembly_reads_however_it_was_pasted)
{
    expect_same_module("echo '```spirv'; cat plain.spvasm; echo '```'; echo");
    expect_same_module("echo '$ spirv-dis a.spv'; cat plain.spvasm; printf 'me@host:~/work$ '");
    expect_same_module("printf '%s\\n' 'PS C:\\work> spirv-dis a.spv'; cat plain.spvasm");
    expect_same_module("sed 's/^/2026-03-01T10:20:30.1234567Z /' plain.spvasm");
    expect_same_module("sed 's/^/[10:20:30] /' plain.spvasm");
    expect_same_module("sed 's/ /\\xc2\\xa0/g' plain.spvasm");
    expect_same_module("sed '6,$s/ %/\\xc2\\xa0%/2' plain.spvasm");
    expect_same_module("printf '\\376\\377'; iconv -t UTF-16BE plain.spvasm");
    assert_contains(shell_expect(1, "(echo '```'; sed '6s/Op/Oops/' plain.spvasm) | shadefray check"), "-:7: error");
    assert_contains(shell_expect(2, "(echo; echo 'This fails:'; cat plain.spvasm) | shadefray check"),
                    "line 2 is not assembly: 'This fails:'");
    assert_contains(shell_expect(2, "iconv -t UTF-16 plain.spvasm | head -c -1 | shadefray check"), "UTF-16");
    assert_contains(shell_expect(3, "sed 's/Shader$/NextYearKHR/' plain.spvasm | shadefray check"), "newer");
}

TEST(binaries_read_in_either_byte_order_and_as_hex)
{
    expect_same_module("python3 -c \"import array, sys; a = array.array('I', sys.stdin.buffer.read()); a.byteswap();"
                       " sys.stdout.buffer.write(a)\" <" SHADER ".spv");
    expect_same_module("od -An -v -tx4 " SHADER ".spv");
    expect_same_module("echo 'unsigned char s[] = {'; od -An -v -tx1 " SHADER
                       ".spv | sed 's/ \\(..\\)/0x\\1,/g'; echo '};'");
    /* DXC puts the disassembly, which may hold source text, before the array. */
    expect_same_module("echo '#if 0'; cat plain.spvasm; echo 'void main() { }'; echo '#endif';"
                       " echo 'const unsigned char g_main[] = {'; od -An -v -tx1 " SHADER
                       ".spv | sed 's/ \\(..\\)/0x\\1, /g'; echo '};'");
    assert_contains(shell_expect(2, "cat variant variant | shadefray check"), "second module");
    shell_expect(0,
                 "glslangValidator -V " SHADER " -o binary && glslangValidator -V -x " SHADER " -o list &&"
                 " glslangValidator -V --vn code " SHADER " -o array &&"
                 " shadefray convert list --to spv | cmp - binary && shadefray convert array --to spv | cmp - binary");
    assert_contains(shell_expect(2, "sed '4s/0x/0y/' list | shadefray check"), "line 4");
}

TEST(other_files_are_told_what_they_are)
{
    assert_contains(shell_expect(2, "shadefray check " SHADER), "GLSL");
    assert_contains(shell_expect(2, "echo 'float4 main() : SV_Target { return 0; }' | shadefray check -"), "HLSL");
    assert_contains(shell_expect(2, "printf 'DXBC\\0\\1' | shadefray check -"), "DXIL");
    assert_contains(shell_expect(2, "echo '.kernel 1' | shadefray check -"), "shadefray run");
    assert_contains(shell_expect(2, ": >empty; shadefray check empty"), "empty");
    assert_contains(shell_expect(2, "truncate -s 65M huge; shadefray check huge"), "limit of 64 MiB");
    assert_contains(shell_expect(2, "shadefray check --json missing"), "\"verdict\":\"error\"");
}

TEST(a_folder_is_checked_without_its_sources)
{
    assert_contains(
        shell_expect(0, "mkdir some; cp " SHADER "* $ROOT/corpus/spirv/sort.comp* some; shadefray check some"),
        "2 files: 2 valid");
}

TEST(diagnostics_point_at_the_line)
{
    shell_write("bad.spvasm", sf_bytes_of("OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n\n"
                                          "%void = OpTypeVoid\n%vector = OpTypeVector %void 2\n"));
    assert_contains(shell_expect(1, "shadefray check bad.spvasm"), "bad.spvasm:6: error: ");
    assert_contains(shell_expect(1, "shadefray repro --json bad.spvasm"), "\"kind\":\"rule\"");
    assert_contains(shell_expect(1, "printf 'OpCapability Shader\\nOpCapability Shady' | shadefray check"),
                    "-:2: error: 'Shady' is not a known Capability [spirv.text.syntax]");
}

TEST(a_failed_write_is_status_2)
{
    assert_contains(shell_expect(2, "shadefray convert " SHADER ".spv --to spv -o /dev/full"), "No space");
    assert_contains(shell_expect(2, "shadefray rules >/dev/full"), "cannot write");
    shell_expect(2, "echo old >kept; (ulimit -f 1; shadefray convert " SHADER ".spv --to spvasm -o kept)");
    assert_string_equal(shell_expect(0, "cat kept; ls -A | grep tmp || true"), "old\n");
}

TEST(mutants_are_named_after_their_seed_and_repeat)
{
    shell_expect(0, "for d in one two; do shadefray mutate " SHADER ".spv --seed 7 --count 20 --keep valid -o $d; done;"
                    " diff -r one two && test -f one/blur.comp.spv.19.spv && shadefray check one");
}

TEST(every_command_has_help_with_an_example)
{
    shell_expect(0, "for c in check rules convert generate mutate run fuzz repro reduce report; do"
                    " shadefray $c --help | grep -A1 Example | grep -q \"shadefray $c\" || exit 1; done");
    assert_contains(shell_expect(2, "shadefray check --target-env metal x"), "vulkan1.0");
    assert_contains(shell_expect(2, "shadefray check --frobnicate"), "--help");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assembly_reads_however_it_was_saved),
        cmocka_unit_test(assembly_reads_however_it_was_pasted),
        cmocka_unit_test(binaries_read_in_either_byte_order_and_as_hex),
        cmocka_unit_test(other_files_are_told_what_they_are),
        cmocka_unit_test(a_folder_is_checked_without_its_sources),
        cmocka_unit_test(diagnostics_point_at_the_line),
        cmocka_unit_test(a_failed_write_is_status_2),
        cmocka_unit_test(mutants_are_named_after_their_seed_and_repeat),
        cmocka_unit_test(every_command_has_help_with_an_example),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
