/* Lets the sanitizers see inside arenas, which would otherwise hide overflows and stale pointers. */
#ifndef SF_BASE_POISON_H
#define SF_BASE_POISON_H

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SF_ADDRESS_SANITIZER 1
#elif __has_feature(memory_sanitizer)
#define SF_MEMORY_SANITIZER 1
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define SF_ADDRESS_SANITIZER 1
#endif

#if defined(SF_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#define SF_RED_ZONE 16
#define SF_POISON(address, size) ASAN_POISON_MEMORY_REGION(address, size)
#define SF_UNPOISON(address, size) ASAN_UNPOISON_MEMORY_REGION(address, size)
#elif defined(SF_MEMORY_SANITIZER)
#include <sanitizer/msan_interface.h>
#define SF_RED_ZONE 0
#define SF_POISON(address, size) ((void)0)
#define SF_UNPOISON(address, size) __msan_allocated_memory(address, size)
#else
#define SF_RED_ZONE 0
#define SF_POISON(address, size) ((void)0)
#define SF_UNPOISON(address, size) ((void)0)
#endif

#endif
