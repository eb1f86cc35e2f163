/// Keeps a run's trials safe from its start to its results file.
///
/// At every instant the results file and the journal on disk together hold every trial that was
/// ever stored: each is replaced only by renaming, and only by a file that holds all of its trials.
#pragma once

#include <cstdint>
#include <span>

#include "core/stopwatch.hpp"
#include "experiments/observer.hpp"
#include "storage/journal.hpp"
#include "storage/ledger.hpp"
#include "storage/lock.hpp"
#include "storage/renumbering.hpp"
#include "storage/saved_run.hpp"

namespace epitome::experiments {

/// The sole right to write a results file and its journal.
class Destination {
public:
    /// Throws InputError if the file is one of `inputs`, cannot be written, is being written, or
    /// exists and is not ours.
    Destination(io::Path const& results, std::span<io::Path const> inputs);

    [[nodiscard]] io::Path const& path() const { return path_; }
    [[nodiscard]] Lock const& lock() const { return lock_; }
    [[nodiscard]] SavedRun const& saved() const { return saved_; }

private:
    io::Path path_;
    Lock lock_;
    SavedRun saved_;
};

class Store {
public:
    /// Starts the draft of a journal.
    Store(Destination const& destination, Plan const& plan, Manifest manifest);

    [[nodiscard]] Ledger const& ledger() const { return ledger_; }

    /// Copies into the draft the trials that it lacks, of another run or of the one at the
    /// destination. Throws InputError if any has no place in the plan.
    void adopt(SavedRun const& run, Messenger const& warn, Repairs const& repairs = {});
    void adopt_own(Messenger const& warn, Repairs const& repairs = {});

    /// Whether the results file already is what `close` would write, but for its provenance.
    [[nodiscard]] bool is_up_to_date() const;

    /// After `adopt_own`, makes the draft the journal. Until then nothing on disk has changed.
    void open();

    void add(Results const& results);

    /// Writes the results file and, if that is complete, removes the journal.
    Overview close();

private:
    void record(Results const& results, double seconds);

    Destination const& destination_;
    Plan const& plan_;
    Manifest manifest_;
    Ledger ledger_;
    JournalWriter journal_;
    std::uint64_t answers_ = 0;  ///< The trials that have one.
    Stopwatch since_last_results_;
};

/// The number of the plan's trials that are stored at `results`. It refuses what a run onto that
/// file would refuse, but takes no lock and changes nothing.
[[nodiscard]] std::uint64_t count_stored(io::Path const& results, std::span<io::Path const> inputs,
                                         Plan const& plan, Manifest const& manifest,
                                         Messenger const& warn, bool drops_outdated);

}  // namespace epitome::experiments
