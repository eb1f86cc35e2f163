/// Numbered bins of records, which overflow into scratch and can be sent to the ranks that own
/// them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/jobs/streamed_split.hpp"

namespace epitome::detail {

class Bins {
public:
    /// Holds about `budget` bytes in memory. Refers to the team of `streaming`.
    Bins(std::size_t count, std::size_t budget, Streaming const& streaming);

    [[nodiscard]] std::size_t count() const { return bins_.size(); }

    void add(std::size_t bin, std::string_view record) {
        auto& open = bins_[bin].open;
        if (open.size() + record.size() > open.capacity()) {
            seal(bin);
            open.reserve(chunk_bytes_);
        }
        open += record;
    }

    /// For a long record in a bin that gets no short ones.
    void add_whole(std::size_t bin, std::string record);

    /// The bin's records, one after another. Those of one rank are in the order of their adding.
    [[nodiscard]] std::string read(std::size_t bin) const;
    /// The same, and empties the bin.
    [[nodiscard]] std::string take(std::size_t bin);

    /// Moves bin b to rank b modulo `owners`. Collective.
    void deliver(std::size_t owners);

private:
    /// Whole records, either in `bytes` or in scratch.
    struct Chunk {
        std::string bytes;
        std::uint64_t start = 0;
        std::size_t size = 0;
    };
    struct Bin {
        std::vector<Chunk> chunks;
        std::string open;
    };

    void seal(std::size_t bin);
    void append_to(std::string& bytes, Chunk const& chunk) const;

    Team const* team_;
    std::function<std::unique_ptr<Scratch>()> open_scratch_;
    std::vector<Bin> bins_;
    std::size_t chunk_bytes_;
    std::size_t room_;  ///< For sealed chunks in memory.
    std::unique_ptr<Scratch> scratch_;
};

}  // namespace epitome::detail
