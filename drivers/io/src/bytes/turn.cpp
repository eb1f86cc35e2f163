#include "io/turn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "epitome/core/error.hpp"

namespace epitome::io {

Turn::Turn(Path const& file, bool is_needed) {
    if (file.empty()) {
        return;
    }
    auto const target = resolved(file);
    lock_ = target.parent_path() / ("." + target.filename().native() + ".lock");
    // The process before us removes the file that we waited on, and then we must lock a new one.
    while (true) {
        descriptor_ = ::open(lock_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (descriptor_ < 0) {
            return;  // Then the folder takes no output either, and its own check says why.
        }
        if (::flock(descriptor_, LOCK_EX) != 0 && errno != EINTR) {
            if (!is_needed) {
                return;
            }
            auto const cause = std::generic_category().message(errno);
            ::close(descriptor_);
            ::unlink(lock_.c_str());
            throw EnvironmentError(fmt::format("cannot lock {}: {}", lock_.string(), cause));
        }
        struct stat held {};
        struct stat named {};
        if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 && ::fstat(descriptor_, &held) == 0 &&
            ::stat(lock_.c_str(), &named) == 0 && held.st_ino == named.st_ino) {
            return;
        }
        ::close(descriptor_);
    }
}

Turn::~Turn() {
    if (descriptor_ >= 0) {
        ::unlink(lock_.c_str());
        ::close(descriptor_);
    }
}

}  // namespace epitome::io
