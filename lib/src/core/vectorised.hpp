#pragma once

/// Marks a function whose plain loops the compiler is to vectorise, once for each width that x86
/// has. The processor's widest is chosen when the program loads. The compiler may reorder no sum of
/// floats, so all give the same bits. The function must not throw.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && __GNUC__ >= 12
#define EPITOME_VECTORISED \
    [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define EPITOME_VECTORISED
#endif
