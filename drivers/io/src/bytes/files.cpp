#include "io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>

#include <fmt/format.h>

#include "core/text.hpp"
#include "epitome/core/error.hpp"
#include "io/file_bytes.hpp"

namespace epitome::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = std::size_t{1} << 20;

bool is_stream(Path const& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

/// Gives a new file the permissions of the one that it will replace, where the file system has any.
void keep_permissions(Path const& replaced, int descriptor) {
    if (struct stat status{}; descriptor >= 0 && stat(replaced.c_str(), &status) == 0) {
        fchmod(descriptor, (status.st_mode & 0777) | S_IRUSR | S_IWUSR);
    }
}

/// What a binary file is, by its first bytes, and the way out. Empty if it is none that we know.
std::string_view binary_format_of(std::string_view bytes) {
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        return bytes.front() == 'P' ? "this is a workbook (.xlsx or .ods) or a zip archive. Save "
                                      "the sheet as CSV, or unzip the archive"
                                    : "this is an Excel workbook (.xls). Save the sheet as CSV";
    }
    if (bytes.starts_with("PAR1") && bytes.find('\0') != bytes.npos) {
        return "this is a Parquet file. Only a table can be one, and its name must end in .parquet";
    }
    return {};
}

}  // namespace

std::string name_of_input(Path const& path) {
    return path == "-" ? "standard input" : path.string();
}

std::string read_bytes(Path const& path) {
    return std::string(FileBytes(path).view());
}

std::string_view as_text(std::string_view bytes, Path const& path) {
    if (auto const format = binary_format_of(bytes); !format.empty()) {
        throw InputError({path.string()}, std::string(format));
    }
    if (auto const nul = bytes.find('\0'); nul != std::string_view::npos) {
        auto const line = static_cast<std::size_t>(std::ranges::count(bytes.substr(0, nul), '\n'));
        throw InputError({path.string(), line + 1},
                         "a NUL byte: this is a binary or UTF-16 file. Save it as UTF-8 text");
    }
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return bytes.substr(bytes.starts_with(mark) ? mark.size() : 0);
}

std::string read_text(Path const& path) {
    return std::string(as_text(FileBytes(path).view(), path));
}

Path resolved(Path const& path) {
    std::error_code error;
    auto target = fs::weakly_canonical(fs::absolute(path), error);
    return error ? path : target;
}

Path without_packing(Path path) {
    auto const last = lower_case(path.extension().string());
    bool const is_packed = last == ".gz" || last == ".zst" || last == ".xz" || last == ".bz2";
    return is_packed ? path.replace_extension() : path;
}

std::string extension_of(Path const& path) {
    return lower_case(without_packing(path).extension().string());
}

void check_output(Path const& output, std::span<Path const> other_inputs) {
    if (output.empty() || is_stream(output)) {
        return;
    }
    std::error_code ignored;
    claim_output(output);
    for (auto const& input : other_inputs) {
        if (fs::equivalent(output, input, ignored)) {
            throw InputError({output.string()}, "the output would replace an input; name another");
        }
    }
    if (without_packing(output) != output) {
        throw InputError({output.string()},
                         fmt::format("outputs are not compressed. Name it {}, and "
                                     "compress it afterwards",
                                     without_packing(output).string()));
    }
    if (auto const ending = extension_of(output); ending == ".xlsx" || ending == ".xls") {
        throw InputError(
            {output.string()},
            "workbooks are not written. Name a .tsv or a .csv, which any spreadsheet opens");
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
        refuse_to_replace_input(destination);
        destination_ = resolved(destination);
        // Processes on different nodes may have one number.
        temporary_ = fmt::format("{}.{}.tmp", destination_.string(), std::random_device()());
        leftover_.emplace(temporary_);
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
    buffer_ += bytes.substr(0, buffer_bytes);
    if (buffer_.size() >= buffer_bytes) {
        flush();
        if (bytes.size() > buffer_bytes && !write_all(descriptor_, bytes.substr(buffer_bytes))) {
            fail();
        }
    }
}

void OutputFile::flush() {
    if (!write_all(descriptor_, buffer_)) {
        fail();
    }
    buffer_.clear();
    // The disk starts now, so that `sync` has little to wait for. A pipe refuses, which is as well.
    sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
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

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        auto const written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void write_file(Path const& destination, std::string_view bytes) {
    OutputFile file(destination);
    file.write(bytes);
    file.commit();
}

}  // namespace epitome::io
