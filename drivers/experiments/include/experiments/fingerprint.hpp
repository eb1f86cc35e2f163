#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace epitome::experiments {

/// The CRC-32 and the number of some bytes, which may come a few at a time.
class Fingerprint {
public:
    void add(std::string_view bytes);
    /// The CRC-32, a colon, the number, a space, the name, and a line break.
    [[nodiscard]] std::string line(std::string_view name) const;

private:
    std::uint32_t checksum_ = 0;
    std::size_t size_ = 0;
};

}  // namespace epitome::experiments
