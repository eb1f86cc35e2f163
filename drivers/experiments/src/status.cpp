#include "experiments/status.hpp"

#include <fmt/format.h>

#include "experiments/lock.hpp"
#include "results_file.hpp"
#include "saved_run.hpp"

namespace epitome::experiments {
namespace {

namespace fs = std::filesystem;

/// None also if the run ends, and removes its journal, just now.
std::optional<JournalReader> open_journal(io::Path const& path) {
    try {
        return JournalReader(path);
    } catch (InputError const&) {
        if (fs::exists(path)) {
            return JournalReader(path);  // A starting run may have made it since.
        }
        return std::nullopt;
    }
}

}  // namespace

Status status_of(io::Path const& results, Messenger const& warn) {
    auto const path = results_beside(results);
    Status status{.is_running = Lock::is_held(path)};
    auto journal = open_journal(journal_path(path));
    if (fs::exists(path) && !fs::is_empty(path)) {
        status.progress = ResultsReader(path).progress();
        status.has_results_file = true;
    }
    if (journal) {
        Ledger ledger(static_cast<std::uint64_t>(journal->manifest().tasks));
        auto const skipped = journal->read(std::bind_front(&Ledger::add, &ledger));
        if (skipped > 0 && !status.is_running) {
            warn(fmt::format("{} has {} torn or damaged bytes", journal_path(path).string(),
                             skipped));
        }
        auto const& journalled = ledger.progress();
        // A damaged journal may hold less than the results file.
        if (journalled.done > status.progress.done || journalled.tasks != status.progress.tasks ||
            status.is_running) {
            status.progress = journalled;
            status.has_results_file = false;
        }
    } else if (!status.has_results_file && !status.is_running) {
        throw InputError({results.string()},
                         "there is no such results file, and no journal of one");
    }
    return status;
}

}  // namespace epitome::experiments
