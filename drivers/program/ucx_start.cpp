/// Saves the 0.4 s that UCX takes to install its memory hooks.
///
/// conda-forge's Open MPI links UCX, which does that when it is loaded, although the hooks serve
/// only a launched rank on a node with an RDMA card. A variable turns them off, but one that is set
/// before the C library has started is lost. So the program starts again with it.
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
    bool const has_card = access("/sys/class/infiniband", F_OK) == 0;
    std::array<char*, 4096> variables{const_cast<char*>("UCX_MEM_EVENTS=n")};
    for (std::size_t i = 0; environment[i] != nullptr; ++i) {
        std::string_view const variable = environment[i];
        bool const is_rank =
            variable.starts_with("PMIX_RANK=") || variable.starts_with("PMI_RANK=");
        if (i + 2 == variables.size() || variable.starts_with("UCX_MEM_EVENTS=") ||
            (is_rank && has_card)) {
            return;
        }
        variables[i + 1] = environment[i];
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    execve(reinterpret_cast<char const*>(getauxval(AT_EXECFN)), arguments, variables.data());
}

[[gnu::used, gnu::section(".preinit_array")]] auto* const before_libraries = restart_without_hooks;

}  // namespace
