#include "io/leftovers.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace epitome::io {
namespace {

/// More than a process may have open files.
std::array<std::atomic<char const*>, 1024> marked_paths;

void remove_marked_paths(int signal) {
    for (auto slot = marked_paths.rbegin(); slot != marked_paths.rend(); ++slot) {
        if (char const* const path = *slot; path != nullptr && unlink(path) != 0) {
            rmdir(path);
        }
    }
    std::raise(signal);
}

}  // namespace

Leftover::Leftover(std::filesystem::path const& path) : path_(path.string()) {
    for (char const* vacant = nullptr;
         slot_ < marked_paths.size() &&
         !marked_paths[slot_].compare_exchange_strong(vacant, path_.c_str());
         vacant = nullptr) {
        ++slot_;
    }
}

Leftover::~Leftover() {
    if (slot_ < marked_paths.size()) {
        marked_paths[slot_] = nullptr;
    }
}

void remove_leftovers_on_signals() {
    struct sigaction action {};
    action.sa_handler = remove_marked_paths;
    action.sa_flags = SA_RESETHAND;
    for (int const signal : {SIGTERM, SIGINT, SIGHUP, SIGPIPE}) {
        // A signal that the caller ignores, as nohup does, stays so.
        if (struct sigaction old{};
            sigaction(signal, nullptr, &old) == 0 && old.sa_handler != SIG_IGN) {
            sigaction(signal, &action, nullptr);
        }
    }
}

}  // namespace epitome::io
