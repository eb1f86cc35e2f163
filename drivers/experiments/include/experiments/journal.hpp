/// The append-only file that keeps finished tasks safe while a run lasts.
///
/// It is a manifest and then results, in records with checksums. A reader skips whatever is not a
/// whole record, so a kill or a bad block costs only the tasks that it touches.
/// docs/reference/results-format.md gives the bytes.
#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "experiments/manifest.hpp"
#include "io/files.hpp"
#include "parallel/task.hpp"

namespace epitome::experiments {

using parallel::Results;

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
    JournalWriter(JournalWriter const&) = delete;
    JournalWriter& operator=(JournalWriter const&) = delete;
    ~JournalWriter();

    /// Renames the draft, and forces the new name to disk.
    void publish();

    /// The results survive a kill once this returns, and the loss of the node half a second later.
    void append(Results const& results, double seconds);

    /// At least the bytes of the largest attachment of a task in [first, last).
    [[nodiscard]] std::size_t largest_attachment(Task first, Task last) const;

    /// Visits at least the records that have a task in [first, last), in the order of writing.
    /// Only after `publish`.
    void read_back(Task first, Task last, ResultsVisitor const& visit) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace epitome::experiments
