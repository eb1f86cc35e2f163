/// The append-only file that keeps finished tasks safe while a run lasts.
///
/// It is a manifest and then results, in records with checksums. A reader skips whatever is not a
/// whole record, so a kill or a bad block costs only the tasks that it touches.
/// docs/reference/results-format.md gives the bytes.
#pragma once

#include <atomic>
#include <cstdint>
#include <fstream>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "io/files.hpp"
#include "parallel/task.hpp"
#include "storage/manifest.hpp"
#include "system/system.hpp"

namespace epitome::experiments {

using parallel::Results;

inline constexpr std::string_view journal_signature = "EPITOMEJ";

/// A record is this marker, its payload's length and checksum, and the payload.
inline constexpr std::string_view record_marker = "\xE5REC";
inline constexpr std::size_t record_head_bytes = record_marker.size() + 2 * sizeof(std::uint32_t);
inline constexpr std::size_t max_payload_bytes = std::size_t{1} << 31;

/// Takes some results, and the wall seconds that the run spent since the ones before.
using ResultsVisitor = std::function<void(Results const&, double seconds)>;

[[nodiscard]] io::Path journal_path(io::Path const& results);

class JournalReader {
public:
    /// Throws InputError if the file cannot be read, or has no manifest that this release knows.
    explicit JournalReader(io::Path const& path);

    [[nodiscard]] Manifest const& manifest() const { return manifest_; }

    /// Visits the records between two offsets, and returns the number of bytes there that belong to
    /// no whole record. What is appended after the file was opened is not seen until `catch_up`.
    std::uint64_t read(ResultsVisitor const& visit, std::uint64_t begin = 0,
                       std::uint64_t end = std::numeric_limits<std::uint64_t>::max());
    void catch_up();

private:
    /// Reads the record at `offset` into `payload_`, and returns its end if it is whole.
    std::optional<std::uint64_t> read_record(std::uint64_t offset);
    /// Decodes `payload_`, and returns its seconds. The rows are as wide in every version.
    double decode(Results& results, std::size_t row_width) const;
    std::uint64_t next_marker(std::uint64_t offset);
    void read_manifest();

    io::Path path_;
    std::ifstream file_;
    std::uint32_t version_ = 0;
    std::uint64_t size_ = 0;
    std::uint64_t results_begin_ = 0;
    std::string payload_;
    Manifest manifest_;
};

/// Failures throw EnvironmentError.
class JournalWriter {
public:
    /// Starts a draft. Any file at `path` stays as it is until `publish`.
    JournalWriter(io::Path const& path, Manifest const& manifest);

    /// Renames the draft, and forces the new name to disk.
    void publish();

    /// The results survive a kill once this returns, and the loss of the node half a second later.
    void append(Results const& results, double seconds);

    /// At least the bytes of the largest attachment of a task in [first, last).
    [[nodiscard]] std::size_t largest_attachment(Task first, Task last) const;

    /// Visits at least the records that have a task in [first, last), in the order of writing.
    /// Only after `publish`.
    void read_back(Task first, Task last, ResultsVisitor const& visit);

private:
    /// Consecutive records and the span of their tasks. Tasks end nearly in order, so a window of
    /// them lies in few extents, and sorting a journal needs no index entry for each task.
    struct Extent {
        std::uint64_t begin;
        std::uint64_t end;
        Task least = std::numeric_limits<Task>::max();
        Task greatest = 0;
        std::size_t largest_attachment = 0;

        [[nodiscard]] bool overlaps(Task first, Task last) const {
            return least < last && greatest >= first;
        }
    };

    /// Writes `record_`, whose payload follows the room for its head.
    void write_record();
    void write(std::string_view bytes);
    [[noreturn]] void fail(int cause) const;

    io::Path path_;
    io::OutputFile draft_;
    Descriptor file_;
    std::uint64_t size_ = 0;
    std::optional<JournalReader> reader_;  ///< Kept open, in case the file loses its name.
    std::string record_;
    std::vector<Extent> extents_;
    std::atomic<bool> is_unsynced_ = false;
    std::atomic<int> sync_failure_ = 0;
    std::jthread syncer_;  ///< So that no rank waits for the disk.
};

}  // namespace epitome::experiments
