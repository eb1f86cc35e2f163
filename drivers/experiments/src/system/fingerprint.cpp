#include "experiments/fingerprint.hpp"

#include <fmt/format.h>

#include "system/checksum.hpp"

namespace epitome::experiments {

void Fingerprint::add(std::string_view bytes) {
    checksum_ = bytes.empty() ? checksum_ : checksum(bytes, checksum_);
    size_ += bytes.size();
}

std::string Fingerprint::line(std::string_view name) const {
    return fmt::format("{:08x}:{} {}\n", checksum_, size_, name);
}

}  // namespace epitome::experiments
