/// Saves the 0.4 s that UCX takes to install its memory hooks.
///
/// conda-forge's Open MPI links UCX, which does that when it is loaded, although only a launched
/// rank can use the hooks. A variable turns them off, but one that is set before the C library has
/// started is lost. So the program starts again with it.
#include <sys/auxv.h>
#include <unistd.h>

#include <array>
#include <string_view>

/// Null unless UCX is loaded.
extern "C" [[gnu::weak]] int ucm_set_event_handler(int, int, void*, void*);

namespace {

void restart_without_hooks(int /*count*/, char** arguments, char** environment) {
    if (ucm_set_event_handler == nullptr) {
        return;
    }
    std::array<char*, 4096> variables{const_cast<char*>("UCX_MEM_EVENTS=n")};
    for (std::size_t i = 0; environment[i] != nullptr; ++i) {
        std::string_view const variable = environment[i];
        if (i + 2 == variables.size() || variable.starts_with("UCX_MEM_EVENTS=") ||
            variable.starts_with("PMIX_RANK=") || variable.starts_with("PMI_RANK=")) {
            return;
        }
        variables[i + 1] = environment[i];
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    execve(reinterpret_cast<char const*>(getauxval(AT_EXECFN)), arguments, variables.data());
}

[[gnu::used, gnu::section(".preinit_array")]] auto* const before_libraries = restart_without_hooks;

}  // namespace
