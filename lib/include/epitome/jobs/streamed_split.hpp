/// A split that never holds its table: on several processes, or in less memory than the table
/// takes.
///
/// Each process reads its own pieces and sorts their rows into the table's regions. Regions are
/// dealt to the processes, and split one at a time. The labels are those of `run_split`, whatever
/// the processes, the pieces and the memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/jobs/split_job.hpp"
#include "epitome/table/table_pieces.hpp"

namespace epitome {

/// The processes that share a job.
struct Team {
    std::size_t rank = 0;
    std::size_t size = 1;
    /// Entry r goes to rank r, and entry r of the result came from rank r. All ranks call it
    /// equally often. Once any rank has failed, it must throw on the others.
    std::function<std::vector<std::string>(std::vector<std::string>)> exchange = {};
};

/// Room outside the memory, which is given back when this is destroyed.
class Scratch {
public:
    Scratch() = default;
    Scratch(Scratch const&) = delete;
    Scratch& operator=(Scratch const&) = delete;
    virtual ~Scratch() = default;

    /// Returns where the bytes start.
    virtual std::uint64_t append(std::string_view bytes) = 0;
    virtual void read(std::uint64_t start, std::span<char> bytes) const = 0;
};

struct Streaming {
    static constexpr std::size_t least_memory = std::size_t{200} << 20;

    Team team = {};
    /// The most bytes that this process may hold. With 0, it may hold its share of the table.
    std::size_t memory = 0;
    std::function<std::unique_ptr<Scratch>()> open_scratch = {};
};

/// Only `run_split` can do this split. `what()` is the reason, as a clause such as "the table is
/// small".
class NeedsWholeTable : public std::runtime_error {
public:
    explicit NeedsWholeTable(Message const& reason) : std::runtime_error(reason.worded()) {}
};

struct StreamedSplit {
    /// Without labels, and with only a sample of the encoded rows.
    SplitReport report = {};
    /// On rank 0, a row's part. It is fast if the rows are asked for in order, and each can be
    /// asked for again.
    std::function<Part(std::size_t row)> part_of = {};
};

/// Throws NeedsWholeTable if the options rule out `run_streamed_split`, whatever the table.
void check_streamable(SplitRequest const& request);

/// Every rank of the team calls this with its own pieces. The request's table is not used. Throws
/// InputError and NeedsWholeTable, perhaps on one rank alone.
[[nodiscard]] StreamedSplit run_streamed_split(TablePieces const& pieces,
                                               SplitRequest const& request,
                                               Streaming const& streaming);

}  // namespace epitome
