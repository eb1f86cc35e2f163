#pragma once

#include "epitome/core/streaming.hpp"
#include "io/files.hpp"

namespace epitome::io {

/// A file that has no name, so that nothing stays behind however the process ends. Failures throw
/// EnvironmentError.
class ScratchFile final : public Scratch {
public:
    explicit ScratchFile(Path folder);
    ~ScratchFile() override;

    std::uint64_t append(std::string_view bytes) override;
    void read(std::uint64_t start, std::span<char> bytes) const override;

    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    [[noreturn]] void fail() const;

    Path folder_;
    int descriptor_ = -1;
    std::uint64_t size_ = 0;
};

}  // namespace epitome::io
