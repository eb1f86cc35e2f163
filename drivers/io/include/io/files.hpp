/// Whole files in, whole files out.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/unicode.hpp"
#include "io/guard.hpp"
#include "io/leftovers.hpp"

namespace epitome::io {

using Path = std::filesystem::path;

/// How messages call an input: "-" is standard input.
[[nodiscard]] std::string name_of_input(Path const& path);

/// The `FileBytes`, as a string.
[[nodiscard]] std::string read_bytes(Path const& path);

/// `bytes` as UTF-8 text: without a byte-order mark. Throws InputError at a NUL byte, which
/// workbooks and other binary files have, and UTF-16.
[[nodiscard]] std::string_view as_text(std::string_view bytes, Path const& path);

/// `as_text` of the `FileBytes`.
[[nodiscard]] std::string read_text(Path const& path);

/// The file that a write lands in: the absolute path, with every symbolic link followed.
[[nodiscard]] Path resolved(Path const& path);

/// The path without a last extension such as .gz.
[[nodiscard]] Path without_packing(Path path);

/// The extension with its dot, in lower case. That of a.csv.gz is .csv.
[[nodiscard]] std::string extension_of(Path const& path);

/// Call once for each output, before any work. Throws InputError if it cannot be written, or if the
/// guard objects to it. An empty path, which stands for standard output, passes.
///
/// The guard knows all that this layer reads. `other_inputs` are for files that it does not.
void check_output(Path const& output, std::span<Path const> other_inputs = {});

/// A file that appears whole or not at all: it is written beside its destination and renamed by
/// `commit`. Failures throw EnvironmentError and leave an earlier file as it was.
/// An empty path means standard output. That, a pipe and a device are written directly.
class OutputFile {
public:
    explicit OutputFile(Path const& destination);
    OutputFile(OutputFile const&) = delete;
    OutputFile& operator=(OutputFile const&) = delete;
    ~OutputFile();

    /// Buffered, so small pieces are cheap.
    void write(std::string_view bytes);

    [[nodiscard]] Path const& destination() const { return destination_; }
    /// Where a library that opens files by name should write instead.
    [[nodiscard]] Path const& temporary_path() const { return temporary_; }

    /// Puts everything on disk. Call it on each of several files before committing the first.
    void sync();
    void commit();

private:
    void flush();
    [[noreturn]] void fail() const;

    Path destination_;
    Path temporary_;
    std::optional<Leftover> leftover_;
    int descriptor_ = -1;
    std::string buffer_;
};

/// Returns false, with errno set, if that fails.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// One `OutputFile` with these bytes.
void write_file(Path const& destination, std::string_view bytes);

}  // namespace epitome::io
