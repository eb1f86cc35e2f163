#pragma once

#include <string>
#include <string_view>

#include "io/files.hpp"

namespace epitome::io {

/// What a file or a pipe holds, unpacked if gzip, zstd, xz or bzip2 has packed it. "-" is standard
/// input. A plain file is mapped, and so takes memory only where it is being read.
class FileBytes {
public:
    FileBytes() = default;
    /// What cannot be mapped is held in memory or, if there is a `scratch` folder, in a file there.
    /// Throws InputError if it cannot be read.
    explicit FileBytes(Path const& path, Path const& scratch = {});
    FileBytes(FileBytes const&) = delete;
    FileBytes& operator=(FileBytes const&) = delete;
    ~FileBytes();

    [[nodiscard]] std::string_view view() const { return mapped_.empty() ? held_ : mapped_; }

    /// Gives back the memory of a stretch of the bytes. They can still be read.
    void release(std::string_view stretch) const;

private:
    bool map(int descriptor);

    std::string_view mapped_;
    std::string held_;
};

}  // namespace epitome::io
