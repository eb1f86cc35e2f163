#include "io/scratch_file.hpp"
#include "epitome/core/error.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <fmt/format.h>

namespace epitome::io {

ScratchFile::ScratchFile(Path folder) : folder_(std::move(folder)) {
    auto name = (folder_ / "epitome-XXXXXX").string();
    descriptor_ = mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) {
        fail();
    }
    unlink(name.c_str());
}

ScratchFile::~ScratchFile() {
    close(descriptor_);
}

std::uint64_t ScratchFile::append(std::string_view bytes) {
    if (!write_all(descriptor_, bytes)) {
        fail();
    }
    return std::exchange(size_, size_ + bytes.size());
}

void ScratchFile::read(std::uint64_t start, std::span<char> bytes) const {
    while (!bytes.empty()) {
        auto const count =
            pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(start));
        if (count <= 0) {
            fail();
        }
        bytes = bytes.subspan(count);
        start += count;
    }
}

void ScratchFile::fail() const {
    char const* const cause = std::strerror(errno);
    throw EnvironmentError(
        (fmt::format("cannot use the scratch folder {}: {}. Name one with room with ",
                     folder_.string(), cause) +
         mention("scratch"))
            .worded());
}

}  // namespace epitome::io
