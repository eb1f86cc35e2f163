/// Frames of correspondences, which are interpreted just as the tables in files are.
#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <variant>

#include "correspondence/name_collector.hpp"
#include "correspondences.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/jobs/table_options.hpp"
#include "io/median_input.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

/// The distinct names on one side of the first pairs, so that Python can find the objects that they
/// stand for. The images in rows are numbers, and need no such care.
std::vector<std::string> names_on_side(NamedInput const& input, bool of_sources,
                                       std::size_t most_pairs) {
    if (auto const* const rows = std::get_if<ImageRows>(&input.content)) {
        return of_sources ? rows->columns : std::vector<std::string>();
    }
    if (auto const* const rows = std::get_if<RankingRows>(&input.content)) {
        return of_sources ? rows->items : std::vector<std::string>();
    }
    auto const& pairs = std::get<PairList>(input.content);
    std::unordered_set<std::string_view> seen;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(pairs.size(), most_pairs); ++i) {
        if (auto const name = of_sources ? pairs[i].source : pairs[i].target;
            seen.insert(name).second) {
            names.emplace_back(name);
        }
    }
    return names;
}

/// A name for each correspondence in the input.
std::vector<std::string> correspondence_names(NamedInput const& input) {
    if (auto const* const given = std::get_if<RankingRows>(&input.content)) {
        std::vector<std::string> names;
        names.reserve(given->rankings.size());
        for (auto const& ranking : given->rankings) {
            names.push_back(ranking.name.empty() ? "row " + std::to_string(names.size() + 1)
                                                 : ranking.name);
        }
        return names;
    }
    auto const* const rows = std::get_if<ImageRows>(&input.content);
    if (rows == nullptr) {
        return {input.name};
    }
    auto names = rows->row_names;
    for (auto k = names.size(); k < rows->images.rows(); ++k) {
        names.push_back("row " + std::to_string(rows->lines.empty() ? k + 1 : rows->lines[k]));
    }
    return names;
}

/// A call without the key "distance" is no median's.
io::Wanted wanted_by(py::dict const& given) {
    if (!given.contains("distance")) {
        return io::Wanted::correspondences;
    }
    MedianOptions options = {.distance = ""};
    set_options(given, options_of(options));
    return io::wanted_for(options);
}

/// Where the lists of one call keep their names.
struct SharedNames {
    detail::NamePools pools = {std::make_shared<detail::NameCollector>(),
                               std::make_shared<detail::NameCollector>()};
};

/// The pairs of a list of sources and a list of targets, but for those that have one of the `marks`
/// of no element. There may be no confidences.
NamedInput pairs_of_columns(std::string name, py::list const& sides,
                            std::vector<double> const& confidences,
                            std::vector<std::string> const& marks, SharedNames const& names) {
    TextColumns const cells(sides);
    std::span const sources = cells.texts()[0];
    std::span const targets = cells.texts()[1];
    auto const is_mark = [&](std::string_view cell) {
        return std::ranges::find(marks, cell) != marks.end();
    };
    PairList pairs;
    pairs.share_names(names.pools);
    pairs.reserve(sources.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (!is_mark(sources[i]) && !is_mark(targets[i])) {
            pairs.add({sources[i], targets[i],
                       confidences.empty() || std::isnan(confidences.at(i)) ? 1 : confidences[i]});
        }
    }
    return {std::move(name), std::move(pairs)};
}

/// The inputs in a frame, and the reader's warnings.
py::tuple read_frame(std::string const& name, std::vector<std::string> header,
                     py::list const& columns, py::dict const& given, bool swaps_sides,
                     SharedNames const& names) {
    TextColumns const cells(columns);
    io::TableMeaning meaning;
    CellOptions spelling;
    set_options(given, io::options_of(meaning) + options_of(spelling));
    meaning.wanted = wanted_by(given);
    io::ReadingNotes notes{.names = names.pools};
    auto inputs = without_gil([&] {
        auto found =
            io::interpret_table({name, std::move(header), cells.texts(), spelling}, meaning, notes);
        return swaps_sides ? io::with_sides_swapped(std::move(found)) : std::move(found);
    });
    return py::make_tuple(std::move(inputs), notes.warnings, io::readings_in(notes));
}

}  // namespace

void bind_pair_frames(py::module_& module) {
    py::class_<NamedInput>(module, "Input")
        .def("side", &names_on_side)
        .def("names", &correspondence_names);
    module.def("wants_rankings",
               [](py::dict const& given) { return wanted_by(given) == io::Wanted::rankings; });
    module.def("has_words_of_rankings", [](std::vector<std::string> const& header) {
        return io::has_words_of_rankings(header);
    });
    module.def("speaks_of_ranks", &io::speaks_of_ranks);
    module.def("read_frame", &read_frame);
    module.def("pairs_of_columns", &pairs_of_columns);
    py::class_<SharedNames>(module, "SharedNames").def(py::init());
}

}  // namespace epitome::python
