#include "io/median_input.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "formats.hpp"
#include "side_files.hpp"
#include "xml.hpp"

namespace epitome::io {
namespace {

namespace fs = std::filesystem;

constexpr std::array input_extensions = {".rdf", ".xml", ".tsv", ".csv", ".soc", ".txt", ".npy"};
constexpr std::array other_preflib_extensions = {".soi", ".toc", ".toi"};

bool is_correspondence_file(Path const& path) {
    return std::ranges::count(input_extensions, extension_of(path)) > 0;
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
        if (is_correspondence_file(entry) && !fs::is_directory(entry, error)) {
            files.push_back(entry);
        } else {
            notes.warnings.push_back(
                fmt::format("{} is left out, as it is not named like a file of correspondences",
                            entry.string()));
        }
    }
    if (files.empty()) {
        throw InputError({folder.string()},
                         "this folder holds no file of correspondences (.rdf, .xml, .tsv, .csv, "
                         ".soc, .txt or .npy). Folders inside it are not searched");
    }
    return files;
}

std::vector<NamedInput> alone(NamedInput input) {
    std::vector<NamedInput> inputs;
    inputs.push_back(std::move(input));
    return inputs;
}

std::vector<NamedInput> read_inputs(Path const& path, ReadingNotes& notes) {
    auto const extension = extension_of(path);
    if (extension == ".npy") {
        return alone(read_npy_rows(path));
    }
    auto bytes = read_bytes(path);
    if (extension == ".rdf" || extension == ".xml") {
        return alone(read_alignment(std::move(bytes), path, notes));
    }
    auto const text = as_text(bytes, path);
    if (looks_like_xml(text)) {
        return alone(read_alignment(std::move(bytes), path, notes));
    }
    if (extension == ".soc" || std::ranges::count(other_preflib_extensions, extension) > 0) {
        return alone(read_preflib(text, path, notes));
    }
    if (extension_of(path.stem()) == ".sssom" || is_sssom(text, path)) {
        return alone(read_sssom(text, path, notes));
    }
    if (extension == ".tsv" || extension == ".csv") {
        auto rankings = read_ranking_table(text, path, notes);
        return rankings ? alone(std::move(*rankings)) : read_pair_lists(text, path, notes);
    }
    return alone(read_text_rows(text, path));
}

}  // namespace

std::vector<Path> expand_folders(std::span<Path const> paths, ReadingNotes& notes) {
    std::vector<Path> files;
    for (auto const& path : paths) {
        std::error_code ignored;
        auto const own =
            fs::is_directory(path, ignored) ? files_in(path, notes) : std::vector{path};
        files.insert(files.end(), own.begin(), own.end());
    }
    return files;
}

NamedInput read_correspondences(Path const& path, ReadingNotes& notes) {
    auto inputs = read_inputs(path, notes);
    if (inputs.size() > 1) {
        throw InputError(
            {path.string()},
            fmt::format("this table holds the pairs of {} judges or systems, where those of one "
                        "are needed. Divide it by that column, or rename the column",
                        inputs.size()));
    }
    return std::move(inputs.front());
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
    return {
        file("reference", files.reference, "The true pairs: adds precision, recall and F1"),
        file("attributes", files.attributes,
             "For attribute: a target's name and numbers in each row"),
        file("source-graph", files.source_graph, "For structure: GraphML or a list of edges"),
        file("target-graph", files.target_graph, "For structure: the same on the targets"),
    };
}

void read_problem(MedianFiles const& files, NamedProblem& problem, ReadingNotes& notes) {
    for (auto const& path : files.inputs) {
        for (auto& input : read_inputs(path, notes)) {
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
    if (!files.reference.empty()) {
        problem.reference = read_correspondences(files.reference, notes);
    }
    if (!files.attributes.empty()) {
        problem.attributes =
            read_attributes(files.attributes, KnownElements::targets_of(problem.inputs), notes);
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
