#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <zlib.h>

namespace epitome::experiments {

/// The CRC-32 of gzip and PNG, and the number of the bytes, which may come a few at a time.
struct Fingerprint {
    explicit Fingerprint(std::string_view bytes) { add(bytes); }

    void add(std::string_view bytes) {
        auto const* const start = reinterpret_cast<Bytef const*>(bytes.data());
        checksum = bytes.empty() ? checksum : crc32_z(checksum, start, bytes.size());
        size += bytes.size();
    }

    [[nodiscard]] std::string text() const { return fmt::format("{:08x}:{}", checksum, size); }

    std::uint32_t checksum = 0;
    std::size_t size = 0;
};

}  // namespace epitome::experiments
