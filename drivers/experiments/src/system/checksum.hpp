#pragma once

#include <cstdint>
#include <string_view>

#include <zlib.h>

namespace epitome::experiments {

/// The CRC-32 of gzip and PNG. It goes on from that of the bytes `before`.
[[nodiscard]] inline std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0) {
    return static_cast<std::uint32_t>(
        crc32_z(before, reinterpret_cast<Bytef const*>(bytes.data()), bytes.size()));
}

}  // namespace epitome::experiments
