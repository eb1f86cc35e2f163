/// The one way in for bytes that are read in order, whether compressed or not.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace epitome::io {

/// Whether bytes that start so were packed by gzip, zstd, xz or bzip2. Give at least 16, or all.
[[nodiscard]] bool is_packed(std::string_view start);

/// Reads a file or a pipe to its end, and gives `take` what it holds, block by block. Packed data
/// may have several members, and zeros after each. Throws InputError, with `name`, if a checksum is
/// wrong, a member or bgzip's end marker is missing in whole or in part, or other bytes follow.
void unpack(int descriptor, std::string const& name,
            std::function<void(std::string_view)> const& take);

}  // namespace epitome::io
