#include "storage/store.hpp"

#include <filesystem>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "storage/renumbering.hpp"
#include "storage/results_file.hpp"
#include "system/system.hpp"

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
                              parse_integer(numbered.extension().string().substr(1));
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
    } catch (Misfit const& error) {
        throw InputError(
            fmt::format("{}. Nothing was changed. Name another output with -o or, to give up "
                        "those trials, remove {} and any journal beside it",
                        error.what(), results.string()));
    } catch (InputError const& error) {
        throw InputError(fmt::format("{}. Nothing was changed", error.what()));
    }
}

Manifest with_provenance_of(Manifest manifest, SavedRun const& saved) {
    if (saved.exists()) {
        manifest.provenance.include(saved.manifest().provenance);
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

Store::Store(Destination const& destination, Plan const& plan, Manifest manifest)
    : destination_(destination),
      plan_(plan),
      manifest_(with_provenance_of(std::move(manifest), destination.saved())),
      ledger_(static_cast<std::uint64_t>(manifest_.tasks)),
      journal_(journal_path(destination.path()), manifest_) {}

void Store::adopt(SavedRun const& run, Messenger const& warn, Repairs const& repairs) {
    auto const done_before = ledger_.progress().done;
    double const elapsed = carry_over(run, plan_, manifest_, repairs, ledger_, warn,
                                      std::bind_front(&Store::record, this));
    if (ledger_.progress().done > done_before) {
        record({}, elapsed);
    }
}

void Store::adopt_own(Messenger const& warn, Repairs const& repairs) {
    keeping_old_results(destination_.path(), [&] { adopt(destination_.saved(), warn, repairs); });
    if (auto const lacking = ledger_.progress().done - answers_;
        lacking > 0 && plan_.keeps_answers()) {
        warn(fmt::format("{} stored trials ran without 'keep', and stay without answers", lacking));
    }
}

bool Store::is_up_to_date() const {
    auto const& saved = destination_.saved();
    return ledger_.progress().is_complete() && saved.exists() && !saved.has_journal() &&
           saved.manifest().config == manifest_.config &&
           saved.manifest().shard == manifest_.shard && saved.manifest().code == manifest_.code;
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
    answers_ += results.attachments.size();
}

Overview Store::close() {
    auto const& path = destination_.path();
    destination_.lock().verify();
    Overview overview;
    try {
        overview = write_results(path, plan_, manifest_, ledger_, journal_);
        sync_folder_of(path);  // The new name must be on disk before the only other copy goes.
    } catch (EnvironmentError const& error) {
        throw EnvironmentError(
            fmt::format("{}. The trials are safe in {}, and the same command "
                        "goes on from there",
                        error.what(), journal_path(path).string()));
    }
    if (ledger_.progress().is_complete()) {
        fs::remove(journal_path(path));
    }
    return overview;
}

std::uint64_t count_stored(io::Path const& results, std::span<io::Path const> inputs,
                           Plan const& plan, Manifest const& manifest, Messenger const& warn,
                           bool drops_outdated) {
    auto const path = checked_output(results, inputs);
    Ledger ledger(static_cast<std::uint64_t>(manifest.tasks));
    auto const only_count = [&](Task, std::string_view) {
        return std::vector<double>(plan.figures().size());
    };
    keeping_old_results(path, [&] {
        carry_over(SavedRun(path), plan, manifest, {only_count, drops_outdated}, ledger, warn,
                   std::bind_front(&Ledger::add, &ledger));
    });
    return ledger.progress().done;
}

}  // namespace epitome::experiments
