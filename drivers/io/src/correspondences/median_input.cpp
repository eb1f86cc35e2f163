#include "io/median_input.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "correspondence/name_collector.hpp"
#include "correspondences/earlier_results.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/side_files.hpp"
#include "correspondences/xml.hpp"
#include "io/file_bytes.hpp"

namespace epitome::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t bytes_checked_at_once = 1 << 18;

/// Whether the file may vote. What a consensus has left in a folder of inputs is passed over, and
/// other results get a warning, as one may want a median of medians.
bool admits(Path const& path, bool is_in_folder, ReadingNotes& notes) {
    auto const found = earlier_result_in(path);
    if (found == EarlierResult::none) {
        return true;
    }
    if (found == EarlierResult::queue && !is_in_folder) {
        throw InputError({path.string()},
                         "this is a queue, in which pairs to reject would vote too. Take it out of "
                         "the inputs; a consensus reads it with " +
                             mention("verdicts"));
    }
    bool const votes = !is_in_folder || found == EarlierResult::median;
    notes.warnings.push_back(fmt::format(
        fmt::runtime(votes ? "{} is {}, and votes as an input" : "{} is left out, as it is {}"),
        path.string(),
        found == EarlierResult::median      ? "an earlier median"
        : found == EarlierResult::consensus ? "an earlier consensus"
                                            : "a sheet of verdicts"));
    return votes;
}

std::vector<Path> files_in(Path const& folder, ReadingNotes& notes) {
    std::error_code error;
    std::vector<Path> entries(fs::directory_iterator(folder, error), {});
    if (error) {
        throw InputError({folder.string()}, fmt::format("cannot read it: {}", error.message()));
    }
    std::ranges::sort(entries);
    std::vector<Path> files;
    for (auto const& entry : entries) {
        auto const name = entry.filename().string();
        if (name.starts_with('.') || name.ends_with(".sssom.yml")) {
            continue;
        }
        if (format_by_ending(entry) != nullptr && !fs::is_directory(entry, error)) {
            if (admits(entry, true, notes)) {
                files.push_back(entry);
            }
        } else {
            notes.warnings.push_back(
                fmt::format("{} is left out, as it is not named like a file of correspondences",
                            entry.string()));
        }
    }
    if (files.empty()) {
        throw InputError({folder.string()},
                         fmt::format("this folder holds no file of correspondences ({}). Folders "
                                     "inside it are not searched",
                                     listed_endings(formats())));
    }
    return files;
}

/// Throws where `as_text` would, without keeping all of a large file in memory.
void check_rest_of_text(InputFile const& file) {
    for (std::size_t start = 0; start < file.unchecked.size(); start += bytes_checked_at_once) {
        auto const part = file.unchecked.substr(start, bytes_checked_at_once);
        if (part.find('\0') != part.npos) {
            (void)as_text(file.bytes, file.path);
        }
        file.held->release(part);
    }
}

Inputs read_file(Path const& path, ReadOptions const& text, TableMeaning const& meaning,
                 ReadingNotes& notes) {
    auto const* const format = format_by_ending(path);
    auto read = format != nullptr ? format->read : read_plain_text;
    InputFile file{path, text, meaning};
    std::optional<FileBytes> bytes;
    if (read != read_npy_rows) {
        file.held = &bytes.emplace(path);
        file.bytes = bytes->view();
    }
    if (read != read_npy_rows && read != read_alignment) {
        auto const start = as_text(file.bytes.substr(0, bytes_checked_at_once), path);
        file.text = {start.begin(), file.bytes.end()};
        file.unchecked = file.text.substr(start.size());
        bool const has_own_sides = !meaning.source.empty() || !meaning.target.empty();
        if (looks_like_xml(file.text)) {
            read = read_alignment;
        } else if (read != read_preflib && read != read_strict_preflib && !has_own_sides &&
                   is_sssom(file.text)) {
            read = read_sssom;
        }
    }
    Inputs inputs;
    try {
        inputs = read(file, notes);
    } catch (InputError const&) {
        check_rest_of_text(file);  // That it is no text is the better explanation.
        throw;
    }
    check_rest_of_text(file);
    return inputs;
}

/// By its path, or by its bare name, as for a file in a folder of inputs.
bool is_called(Path const& path, std::string const& name) {
    std::error_code ignored;
    return fs::equivalent(path, name, ignored) ||
           (!fs::exists(name, ignored) && path.filename() == Path(name).filename());
}

Inputs read_inputs(Path const& path, MedianFiles const& files, ReadOptions const& text,
                   TableMeaning const& meaning, ReadingNotes& notes) {
    notes.swaps_sides =
        std::ranges::any_of(files.swap, [&](auto const& name) { return is_called(path, name); });
    notes.keeps_labels = files.keeps_labels;
    auto inputs = read_file(path, text, meaning, notes);
    return notes.swaps_sides ? with_sides_swapped(std::move(inputs)) : std::move(inputs);
}

/// One file's part of the work, which needs no other file.
struct ReadFile {
    Inputs inputs;
    ReadingNotes notes;
};

/// PrefLib's labels are checked against those of the earlier files, so these are read in turn.
bool needs_earlier_files(Path const& path) {
    auto const* const format = format_by_ending(path);
    return path == "-" || (format != nullptr &&
                           (format->read == read_preflib || format->read == read_strict_preflib));
}

void add_notes(ReadingNotes& all, ReadingNotes const& more) {
    all.warnings.insert(all.warnings.end(), more.warnings.begin(), more.warnings.end());
    all.readings.insert(all.readings.end(), more.readings.begin(), more.readings.end());
    auto& vocabulary = all.vocabulary;
    for (auto const& [iri, name] : more.vocabulary.prefix_names) {
        auto& kept = vocabulary.prefix_names.emplace(iri, name).first->second;
        kept = std::min(kept, name);
    }
    vocabulary.labels.insert(more.vocabulary.labels.begin(), more.vocabulary.labels.end());
    for (auto const side : {&Vocabulary::source_ontologies, &Vocabulary::target_ontologies}) {
        for (auto const& [iri, count] : more.vocabulary.*side) {
            (vocabulary.*side)[iri] += count;
        }
    }
    for (auto const& [sides, mappings] : more.mappings) {
        add_mappings(all.mappings[sides], mappings);
    }
    for (auto const& [prefix, meanings] : more.prefixes_in_use) {
        all.prefixes_in_use[prefix].insert(meanings.begin(), meanings.end());
    }
}

void add_inputs(MedianFiles const& files, NamedProblem& problem, ReadingNotes& notes, int threads) {
    std::vector<ReadFile> read(files.inputs.size());
    detail::NamePools const names = {std::make_shared<detail::NameCollector>(),
                                     std::make_shared<detail::NameCollector>()};
    parallel_for(read.size(), {threads}, [&](std::size_t i, int) {
        read[i].notes.names = names;
        if (auto const& path = files.inputs[i]; !needs_earlier_files(path)) {
            read[i].inputs = read_inputs(path, files, files.text, files.meaning, read[i].notes);
        }
    });
    for (std::size_t i = 0; i < read.size(); ++i) {
        auto const& path = files.inputs[i];
        if (needs_earlier_files(path)) {
            read[i].inputs = read_inputs(path, files, files.text, files.meaning, notes);
        }
        add_notes(notes, read[i].notes);
        for (auto& input : read[i].inputs) {
            auto const* const pairs = std::get_if<PairList>(&input.content);
            if (pairs != nullptr && pairs->size() == 0) {
                notes.warnings.push_back(
                    fmt::format("{} has no pairs, so it counts as leaving every element unmatched",
                                input.name));
            }
            problem.inputs.push_back(std::move(input));
        }
        if (std::error_code ignored; fs::equivalent(path, files.reference, ignored)) {
            notes.warnings.push_back(
                fmt::format("the reference {} is also an input", path.string()));
        }
    }
}

/// No file votes twice, by whatever link, mount or descriptor it is named. A list takes one word,
/// so in `--swap a b` the second is an input again.
MedianFiles without_repeats(MedianFiles files, ReadingNotes& notes) {
    // Some network file systems give several files one number, so the size and the time count too.
    std::map<std::tuple<dev_t, ino_t, off_t, std::time_t, long>, Path> seen;
    std::erase_if(files.inputs, [&](Path const& path) {
        struct stat file {};
        if ((path == "-" ? fstat(STDIN_FILENO, &file) : stat(path.c_str(), &file)) != 0) {
            return false;
        }
        auto const changed = S_ISREG(file.st_mode) ? file.st_mtim : timespec{};
        auto const [first, is_new] = seen.emplace(
            std::tuple(file.st_dev, file.st_ino, file.st_size, changed.tv_sec, changed.tv_nsec),
            path);
        if (is_new) {
            return false;
        }
        auto const cause =
            "this file is among the inputs twice" +
            (first->second == path ? "" : " (also as " + first->second.string() + ")");
        if (!files.swap.empty()) {
            throw InputError({path.string()},
                             cause +
                                 ". To swap several files, join their names with commas, as in " +
                                 mention("swap", files.swap.front() + "," + path.string()));
        }
        notes.warnings.emplace_back(Location{path.string()}, cause + ", and votes once");
        return true;
    });
    return files;
}

void check_swapped_files_are_read(MedianFiles const& files) {
    for (auto const& name : files.swap) {
        auto const is_meant = [&](Path const& path) { return is_called(path, name); };
        if (std::ranges::none_of(files.inputs, is_meant) && !is_meant(files.reference)) {
            throw InputError(mention("swap", name) + " names none of the inputs");
        }
    }
}

/// A reference often comes from elsewhere, and then lacks the columns that the inputs have.
bool has_named_columns(MedianFiles const& files) {
    auto const* const format = format_by_ending(files.reference);
    if (std::error_code ignored;
        (format != nullptr && format->read != read_delimited && format->read != read_plain_text) ||
        !fs::is_regular_file(files.reference, ignored)) {
        return false;
    }
    try {
        std::vector<Message> warnings;
        auto const text = read_text(files.reference);
        CellTable table({text}, {}, files.text, hints_for(files.meaning), warnings);
        (void)select_columns(table, files.meaning);
        return true;
    } catch (InputError const&) {
        return false;
    }
}

NamedInput read_reference(MedianFiles const& files, ReadingNotes& notes) {
    bool const is_like_inputs = !files.meaning.names_columns() || has_named_columns(files);
    auto inputs = is_like_inputs
                      ? read_inputs(files.reference, files, files.text, files.meaning, notes)
                      : read_inputs(files.reference, files, {.cells = files.text.cells}, {}, notes);
    if (inputs.size() != 1) {
        throw InputError(
            {files.reference.string()},
            fmt::format("this table holds the pairs of {} judges or systems, where those of one "
                        "are needed. Divide it by that column, or rename the column",
                        inputs.size()));
    }
    return std::move(inputs.front());
}

/// The numbers from 1 to N in a text may as well be items, best first. The job doubts larger ones.
void warn_of_bare_numbers(std::span<NamedInput const> inputs, ReadingNotes& notes) {
    for (auto const& input : inputs) {
        auto const* const rows = std::get_if<ImageRows>(&input.content);
        if (rows != nullptr && !rows->base && rows->columns.empty() && !rows->lines.empty() &&
            std::cmp_less_equal(std::ranges::max(rows->images.values()), rows->images.columns())) {
            notes.warnings.emplace_back(
                Location{input.name},
                "the numbers are taken for the items' positions. Settle it with " +
                    mention("as", "ranks") + ", or with " + mention("as", "orderings") +
                    " if they name the items, best first");
            return;
        }
    }
}

/// A heading that no word list knows would win the ranking.
void warn_of_shared_first_line(std::span<NamedInput const> inputs, ReadingNotes& notes) {
    std::set<std::string_view> firsts;
    for (auto const& input : inputs) {
        auto const* const rows = std::get_if<RankingRows>(&input.content);
        if (rows == nullptr || rows->rankings.size() != 1 || rows->rankings[0].name != "column 1") {
            return;
        }
        firsts.insert(rows->items.front());
    }
    if (inputs.size() > 1 && firsts.size() == 1 && notes.warnings.empty()) {
        notes.warnings.push_back(
            fmt::format("every list begins with {}. Say whether that is a heading with ",
                        excerpt(*firsts.begin())) +
            mention("header") + " or " + mention("no-header"));
    }
}

}  // namespace

std::vector<std::string> readings_in(ReadingNotes const& notes) {
    std::map<std::string_view, std::vector<std::string_view>> tables;
    for (auto const& [table, reading] : notes.readings) {
        tables[reading].push_back(table);
    }
    std::vector<std::string> sentences;
    for (auto const& [table, reading] : notes.readings) {
        if (auto const alike = std::exchange(tables[reading], {}); !alike.empty()) {
            sentences.push_back(fmt::format(
                "{}{}: {}.", table,
                alike.size() > 1 ? fmt::format(" and {} more", alike.size() - 1) : "", reading));
        }
    }
    return sentences;
}

std::vector<Path> expand_folders(std::span<Path const> paths, ReadingNotes& notes) {
    std::vector<Path> files;
    for (auto const& path : paths) {
        if (std::error_code ignored; fs::is_directory(path, ignored)) {
            std::ranges::move(files_in(path, notes), std::back_inserter(files));
        } else if (admits(path, false, notes)) {
            files.push_back(path);
        }
    }
    return files;
}

Options options_of(MedianFiles& files) {
    auto const file = [](std::string name, Path& path, std::string help) {
        return Option{
            .name = std::move(name),
            .field = OptionField::taking<std::string>([&path](auto const& word) { path = word; }),
            .help = std::move(help),
            .placeholder = "FILE",
            .names_files = true};
    };
    return Options{
               file("reference", files.reference, "The true pairs: adds precision, recall and F1"),
               file("attributes", files.attributes,
                    "For attribute: a target's name and numbers in each row"),
               file("source-graph", files.source_graph,
                    "For graph and structure: GraphML, GXL, points or edges"),
               file("target-graph", files.target_graph, "The same on the targets"),
               {.name = "swap",
                .field = files.swap,
                .help = "Exchange the sides of these inputs",
                .placeholder = "FILE",
                .names_files = true},
           } +
           options_of(files.meaning) + options_of(files.text);
}

void read_problem(MedianFiles const& files, NamedProblem& problem, ReadingNotes& notes,
                  int threads) {
    check_swapped_files_are_read(files);
    add_inputs(without_repeats(files, notes), problem, notes, threads);
    if (problem.inputs.size() > 1) {
        warn_of_opposite_mappings(notes);
    }
    if (!files.reference.empty()) {
        problem.reference = read_reference(files, notes);
    }
    warn_of_prefix_clashes(notes);
    if (files.meaning.wanted == Wanted::rankings && files.meaning.kind.empty() && !problem.base) {
        warn_of_bare_numbers(problem.inputs, notes);
    }
    if (!files.text.header.has_value()) {
        warn_of_shared_first_line(problem.inputs, notes);
    }
    if (files.meaning.wanted == Wanted::correspondences || !files.attributes.empty() ||
        !files.source_graph.empty() || !files.target_graph.empty()) {
        std::ranges::for_each(problem.inputs, rankings_to_images);
    }
    if (!files.attributes.empty()) {
        problem.attributes = read_attributes(files.attributes, files.text.cells,
                                             KnownElements::targets_of(problem.inputs), notes);
    }
    if (!files.source_graph.empty()) {
        problem.source_graph =
            read_graph(files.source_graph, KnownElements::sources_of(problem.inputs), notes);
    }
    if (!files.target_graph.empty()) {
        problem.target_graph =
            read_graph(files.target_graph, KnownElements::targets_of(problem.inputs), notes);
    }
}

}  // namespace epitome::io
