/// Numbered bins of records, which overflow into scratch and can be sent to the ranks that own
/// them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "epitome/core/streaming.hpp"

namespace epitome::detail {

/// The memory for the bins of one step that runs beside the rows themselves.
[[nodiscard]] std::size_t side_budget(Streaming const& streaming);

class Bins {
public:
    /// Holds about `budget` bytes in memory. Refers to the team of `streaming`.
    Bins(std::size_t count, std::size_t budget, Streaming const& streaming);

    [[nodiscard]] std::size_t count() const { return bins_.size(); }

    /// Room for one more record, which the caller fills at once.
    [[nodiscard]] char* extend(std::size_t bin, std::size_t bytes) {
        Bin& own = bins_[bin];
        if (own.used + bytes > own.open.size()) {
            seal(bin);
            own.open.resize(std::max(chunk_bytes_, bytes));
        }
        return own.open.data() + std::exchange(own.used, own.used + bytes);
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
        std::size_t used = 0;  ///< Of `open`.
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
