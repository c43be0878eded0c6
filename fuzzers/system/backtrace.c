/* Offsets do not move with address-space randomisation, and get their names outside the dying process. This file is
 * also part of a library for other people's programs, so it calls nothing else of ours. */
#include "fuzzers/system/backtrace.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_FRAMES = 24, STACK_SIZE = 1 << 16 };

static _Unwind_Reason_Code print_frame(struct _Unwind_Context *context, void *counter)
{
    int is_exact = 0, *count = counter;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact), function = _Unwind_GetRegionStart(context);
    Dl_info module;
    struct link_map *map;
    char line[PATH_MAX + 256], program[PATH_MAX] = "";

    /* The first frame is the handler's. */
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers */
    if (*count > 0 && dladdr1((void *)address, &module, (void **)&map, RTLD_DL_LINKMAP) && module.dli_fname) {
        const char *slash = strrchr(module.dli_fname, '/');
        bool is_program = !*map->l_name && readlink("/proc/self/exe", program, sizeof program - 1) > 0;

        /* Code with no unwind table, as in SwiftShader, is left with the start of the frame before it. */
        if (function < (uintptr_t)module.dli_fbase || function > address)
            function = address;

        /* A return address may lie in the line after the call. */
        int length =
            snprintf(line, sizeof line, SF_FRAME_PREFIX "%.128s+0x%zx (+0x%zx) 0x%zx 0x%zx %.*s\n",
                     slash ? slash + 1 : module.dli_fname, (size_t)(function - (uintptr_t)module.dli_fbase),
                     (size_t)(address - function), (size_t)(function - map->l_addr),
                     (size_t)(address - !is_exact - map->l_addr), PATH_MAX, is_program ? program : map->l_name);

        if (write(STDERR_FILENO, line, (size_t)length) < 0)
            return _URC_END_OF_STACK;
    }
    return ++*count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* After a call through a wild pointer there is no code to unwind from, so the caller takes its place. */
static void undo_wild_call(const siginfo_t *signal, ucontext_t *context)
{
#if defined(__x86_64__)
    greg_t *registers = context->uc_mcontext.gregs;

    if (signal->si_signo == SIGSEGV && signal->si_code > 0 && (greg_t)signal->si_addr == registers[REG_RIP]) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a register */
        registers[REG_RIP] = *(const greg_t *)registers[REG_RSP] - 1;
        registers[REG_RSP] += sizeof(greg_t);
    }
#else
    (void)signal, (void)context;
#endif
}

/* Not strictly safe in a handler, but the process is dying, and the time limit covers a deadlock. */
static void print_stack(int signal_number, siginfo_t *signal, void *context)
{
    int count = 0;

    undo_wild_call(signal, context);
    if (write(STDERR_FILENO, "\n", 1) == 1)
        _Unwind_Backtrace(print_frame, &count);
    raise(signal_number);
}

void sf_backtrace_on_crash(bool replaces_handlers)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
    /* A stack of its own lets the handler report a stack overflow. */
    static char stack[STACK_SIZE];
    struct sigaction action = {.sa_sigaction = print_stack, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND},
                     current;
    stack_t alternate;

    if (sigaltstack(NULL, &alternate) == 0 && alternate.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (replaces_handlers || (sigaction(fatal[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL))
            sigaction(fatal[i], &action, NULL);
}
