#include "store.hpp"

#include <memory>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/detail/text.hpp"
#include "renumbering.hpp"
#include "results_file.hpp"
#include "system.hpp"

namespace epitome::experiments {
namespace {

namespace fs = std::filesystem;

io::Path checked_output(io::Path const& results, std::span<io::Path const> inputs) {
    std::error_code ignored;
    if (fs::is_other(results, ignored)) {
        throw InputError({results.string()}, "results go to a file, not to a pipe or a device");
    }
    io::check_output(results, inputs);
    return behind_link(results);
}

/// A kill leaves the draft of an `io::OutputFile` behind, as DESTINATION.PROCESS.tmp.
void remove_drafts(io::Path const& results) {
    std::error_code ignored;
    for (auto const& entry : fs::directory_iterator(fs::absolute(results).parent_path(), ignored)) {
        auto const numbered = entry.path().stem();
        bool const is_draft = entry.path().extension() == ".tmp" && numbered.has_extension() &&
                              detail::parse_integer(numbered.extension().string().substr(1));
        if (is_draft && (numbered.stem() == results.filename() ||
                         numbered.stem() == journal_path(results).filename())) {
            fs::remove(entry.path(), ignored);
        }
    }
}

/// Adds what to do to a refusal of the files at the destination.
template <class Action>
auto keeping_old_results(io::Path const& results, Action const& action) {
    try {
        return action();
    } catch (InputError const& error) {
        throw InputError(
            fmt::format("{}. Nothing was changed. For a new start, name another "
                        "output with -o, or remove {} and any journal beside it",
                        error.what(), results.string()));
    }
}

Manifest with_provenance_of(Manifest manifest, SavedRun const& saved,
                            std::span<SavedRun const> others) {
    if (saved.exists()) {
        manifest.provenance.include(saved.manifest().provenance);
    }
    for (auto const& other : others) {
        manifest.provenance.include(other.manifest().provenance);
    }
    return manifest;
}

}  // namespace

Destination::Destination(io::Path const& results, std::span<io::Path const> inputs)
    : path_(checked_output(results, inputs)),
      lock_(path_),
      saved_(keeping_old_results(path_, [&] { return SavedRun(path_); })) {
    remove_drafts(path_);
}

Store::Store(Destination const& destination, Plan const& plan, Manifest manifest,
             std::span<SavedRun const> others, Messenger const& warn)
    : destination_(destination),
      plan_(plan),
      manifest_(with_provenance_of(std::move(manifest), destination.saved(), others)),
      ledger_(plan.tasks_in_shard()),
      journal_(journal_path(destination.path()), manifest_) {
    keeping_old_results(destination.path(), [&] { adopt(destination.saved(), warn); });
    for (auto const& other : others) {
        adopt(other, warn);
    }
}

void Store::adopt(SavedRun const& run, Messenger const& warn) {
    auto const done_before = ledger_.progress().done;
    auto const open_file = [&](Manifest const& stored, io::Path const& source) {
        auto renumbering = std::make_shared<Renumbering>(stored, source, plan_, manifest_);
        return [this, renumbering](Results const& results, double /*seconds*/) {
            if (auto const kept = renumbering->apply(results, ledger_); kept.size() > 0) {
                record(kept, 0);
            }
        };
    };
    double const elapsed = run.read(open_file, warn);
    if (ledger_.progress().done > done_before) {
        record({}, elapsed);
    }
}

void Store::open() {
    destination_.lock().verify();
    journal_.publish();
    since_last_results_ = {};
}

void Store::add(Results const& results) {
    record(results, std::exchange(since_last_results_, {}).seconds());
}

void Store::record(Results const& results, double seconds) {
    journal_.append(results, seconds);
    ledger_.add(results, seconds);
}

Overview Store::close() {
    auto const& path = destination_.path();
    destination_.lock().verify();
    Overview overview;
    try {
        overview = write_results(path, plan_, manifest_, ledger_, journal_);
    } catch (EnvironmentError const& error) {
        throw EnvironmentError(
            fmt::format("{}. The trials are safe in {}, and the same command "
                        "goes on from there",
                        error.what(), journal_path(path).string()));
    }
    if (ledger_.progress().is_complete()) {
        // The new name must be on disk before the only other copy goes.
        fsync(Descriptor(fs::absolute(path).parent_path(), O_RDONLY).number());
        fs::remove(journal_path(path));
    }
    return overview;
}

}  // namespace epitome::experiments
