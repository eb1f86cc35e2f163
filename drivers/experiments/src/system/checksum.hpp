#pragma once

#include <cstdint>
#include <string_view>

#include <zlib.h>

namespace epitome::experiments {

/// The CRC-32 of gzip and PNG.
[[nodiscard]] inline std::uint32_t checksum(std::string_view bytes) {
    return static_cast<std::uint32_t>(
        crc32_z(0, reinterpret_cast<Bytef const*>(bytes.data()), bytes.size()));
}

}  // namespace epitome::experiments
