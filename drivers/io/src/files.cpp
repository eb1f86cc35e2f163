#include "io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "epitome/core/error.hpp"

namespace epitome::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = std::size_t{1} << 20;

bool is_stream(Path const& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

/// The file that a write lands in, so that renaming does not replace a symbolic link.
Path resolved(Path const& path) {
    std::error_code error;
    auto target = fs::weakly_canonical(fs::absolute(path), error);
    return error ? path : target;
}

/// Gives a new file the permissions of the one that it will replace, where the file system has any.
void keep_permissions(Path const& replaced, int descriptor) {
    if (struct stat status{}; descriptor >= 0 && stat(replaced.c_str(), &status) == 0) {
        fchmod(descriptor, (status.st_mode & 0777) | S_IRUSR | S_IWUSR);
    }
}

}  // namespace

std::string read_bytes(Path const& path) {
    auto const close = [](std::FILE* file) { std::fclose(file); };
    std::unique_ptr<std::FILE, decltype(close)> const file(std::fopen(path.c_str(), "rb"), close);
    std::error_code no_size;
    auto const size = fs::file_size(path, no_size);
    std::string bytes;
    std::size_t filled = 0;
    while (file && filled == bytes.size()) {
        bytes.resize(std::max<std::size_t>(2 * filled, no_size ? buffer_bytes : size + 1));
        filled += std::fread(&bytes[filled], 1, bytes.size() - filled, file.get());
    }
    if (!file || std::ferror(file.get()) != 0) {
        throw InputError({path.string()}, fmt::format("cannot read it: {}", std::strerror(errno)));
    }
    bytes.resize(filled);
    return bytes;
}

std::string_view as_text(std::string_view bytes, Path const& path) {
    if (auto const nul = bytes.find('\0'); nul != std::string_view::npos) {
        auto const line = static_cast<std::size_t>(std::ranges::count(bytes.substr(0, nul), '\n'));
        throw InputError({path.string(), line + 1},
                         "a NUL byte: this is a compressed, binary or UTF-16 file. Unpack it, or "
                         "save it as UTF-8 text");
    }
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return bytes.substr(bytes.starts_with(mark) ? mark.size() : 0);
}

bool is_utf8(std::string_view text) {
    unsigned char all_bits = 0;
    for (unsigned char const byte : text) {
        all_bits |= byte;
    }
    return all_bits < 0x80 || pugi::as_utf8(pugi::as_wide(std::string(text))) == text;
}

std::string read_text(Path const& path) {
    auto bytes = read_bytes(path);
    bytes.erase(0, bytes.size() - as_text(bytes, path).size());
    return bytes;
}

std::string extension_of(Path const& path) {
    auto extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

void check_output(Path const& output, std::span<Path const> inputs) {
    if (output.empty() || is_stream(output)) {
        return;
    }
    std::error_code ignored;
    for (auto const& input : inputs) {
        if (fs::equivalent(output, input, ignored)) {
            throw InputError({output.string()}, "the output would replace an input; name another");
        }
    }
    if (fs::is_directory(output, ignored)) {
        throw InputError({output.string()}, "the output is a folder; name a file");
    }
    try {
        OutputFile const trial(output);
    } catch (EnvironmentError const& error) {
        throw InputError(error.what());
    }
}

OutputFile::OutputFile(Path const& destination) : destination_(destination) {
    if (destination.empty()) {
        descriptor_ = dup(STDOUT_FILENO);
    } else if (is_stream(destination)) {
        descriptor_ = open(destination.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
        destination_ = resolved(destination);
        temporary_ = fmt::format("{}.{}.tmp", destination_.string(), getpid());
        descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        keep_permissions(destination_, descriptor_);
    }
    if (descriptor_ < 0) {
        fail();
    }
}

OutputFile::~OutputFile() {
    close(descriptor_);
    if (!temporary_.empty()) {
        unlink(temporary_.c_str());
    }
}

void OutputFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        auto const piece = bytes.substr(0, buffer_bytes - buffer_.size());
        buffer_ += piece;
        bytes.remove_prefix(piece.size());
        if (buffer_.size() == buffer_bytes) {
            flush();
        }
    }
}

void OutputFile::flush() {
    for (std::string_view rest = buffer_; !rest.empty();) {
        auto const written = ::write(descriptor_, rest.data(), rest.size());
        if (written >= 0) {
            rest.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            fail();
        }
    }
    buffer_.clear();
}

void OutputFile::sync() {
    flush();
    if (!temporary_.empty() && fsync(descriptor_) != 0) {
        fail();
    }
}

void OutputFile::commit() {
    sync();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
        fail();
    }
    temporary_.clear();
}

void OutputFile::fail() const {
    char const* const cause = std::strerror(errno);
    throw EnvironmentError(
        fmt::format("cannot write {}: {}",
                    destination_.empty() ? "to standard output" : destination_.string(), cause));
}

void write_file(Path const& destination, std::string_view bytes) {
    OutputFile file(destination);
    file.write(bytes);
    file.commit();
}

}  // namespace epitome::io
