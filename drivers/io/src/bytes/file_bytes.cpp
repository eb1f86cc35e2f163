#include "io/file_bytes.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fmt/format.h>

#include "bytes/unpacking.hpp"
#include "epitome/core/error.hpp"
#include "io/scratch_file.hpp"

namespace epitome::io {

FileBytes::FileBytes(Path const& path, Path const& scratch) {
    note_input(path);
    auto const close = [](std::FILE* file) { std::fclose(file); };
    std::unique_ptr<std::FILE, decltype(close)> const file(
        path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), close);
    if (!file) {
        throw InputError({path.string()}, fmt::format("cannot read it: {}", std::strerror(errno)));
    }
    int const descriptor = fileno(file.get());
    std::string start(16, '\0');
    if (lseek(descriptor, 0, SEEK_CUR) == 0 &&
        pread(descriptor, start.data(), start.size(), 0) > 0 && !is_packed(start) &&
        map(descriptor)) {
        return;
    }
    if (scratch.empty()) {
        unpack(descriptor, name_of_input(path), [&](std::string_view block) { held_ += block; });
        return;
    }
    ScratchFile spill(scratch);
    unpack(descriptor, name_of_input(path), [&](std::string_view block) { spill.append(block); });
    if (spill.append({}) > 0 && !map(spill.descriptor())) {
        throw EnvironmentError(fmt::format("cannot map a scratch file: {}", std::strerror(errno)));
    }
}

bool FileBytes::map(int descriptor) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    auto const size = static_cast<std::size_t>(status.st_size);
    void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start != MAP_FAILED) {
        mapped_ = {static_cast<char const*>(start), size};
    }
    return !mapped_.empty();
}

FileBytes::~FileBytes() {
    if (!mapped_.empty()) {
        munmap(const_cast<char*>(mapped_.data()), mapped_.size());
    }
}

void FileBytes::release(std::string_view stretch) const {
    if (!mapped_.empty()) {
        // The kernel maps the pages around one that is touched, so some before it go too.
        constexpr std::size_t margin = 1 << 21;
        std::size_t const offset = stretch.data() - mapped_.data();
        std::size_t const start = offset / margin * margin;
        madvise(const_cast<char*>(mapped_.data()) + start, offset + stretch.size() - start,
                MADV_DONTNEED);
    }
}

}  // namespace epitome::io
