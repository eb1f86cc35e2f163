/// The HDF5 file of a run, which docs/reference/results-format.md describes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiments/observer.hpp"
#include "hdf5/records.hpp"
#include "storage/journal.hpp"
#include "storage/ledger.hpp"

namespace epitome::experiments {

inline constexpr std::string_view results_format = "epitome-results";

[[nodiscard]] inline hdf5::Field task_field() {
    return {"task", hdf5::Field::Type::integer};
}

[[nodiscard]] inline hdf5::Field message_field() {
    return {"message", hdf5::Field::Type::text, parallel::max_message_bytes};
}

/// The columns of a task's row. Version 1 lacks the last.
[[nodiscard]] std::vector<hdf5::Field> row_fields(std::span<std::string const> figures);

/// Sorts the journal's tasks into a new file, in memory that does not grow with their number.
Overview write_results(io::Path const& path, Plan const& plan, Manifest const& manifest,
                       Ledger const& ledger, JournalWriter& journal);

/// On some damaged files the HDF5 library crashes, or loops for ever. So a child process reads the
/// file first, within a limit on its processor time. Throws InputError if that process dies.
void refuse_if_unreadable(io::Path const& results, bool with_trials);

/// That child's work.
void try_to_read(io::Path const& results, bool with_trials);

/// Throws InputError unless the file is a results file that this release knows.
class ResultsReader {
public:
    explicit ResultsReader(io::Path const& path);

    [[nodiscard]] Manifest manifest() const;
    [[nodiscard]] Progress progress() const;

    /// Visits the trials and then the failures, with 0 seconds.
    void read(ResultsVisitor const& visit) const;

private:
    void read_trials(ResultsVisitor const& visit) const;
    void read_failures(ResultsVisitor const& visit) const;

    template <class Stored>
    [[nodiscard]] Stored attribute(std::string const& name) const;

    io::Path path_;
    hdf5::RecordReader file_;
    std::int64_t version_ = 0;
};

}  // namespace epitome::experiments
