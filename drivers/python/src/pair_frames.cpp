/// Frames of pairs, which go through the same interpretation as the tables in files.
#include <variant>

#include "io/median_input.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

/// The frame's triples of source, target and confidence, and the reader's warnings.
py::tuple read_pairs(std::string const& name, std::vector<std::string> header,
                     std::vector<std::vector<std::string>> columns) {
    io::ReadingNotes notes;
    auto const inputs = without_gil([&] {
        return io::interpret_table({name, std::move(header), std::move(columns)}, {.kind = "pairs"},
                                   notes);
    });
    if (inputs.size() > 1) {
        throw InputError({name},
                         "this frame holds the pairs of " + std::to_string(inputs.size()) +
                             " judges or systems, where those of one are needed. Divide it by "
                             "that column, as with dict(list(frame.groupby('judge')))");
    }
    auto const& pairs = std::get<PairList>(inputs.front().content);
    py::list triples;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        auto const pair = pairs[i];
        triples.append(py::make_tuple(pair.source, pair.target, pair.confidence));
    }
    return py::make_tuple(triples, notes.warnings);
}

}  // namespace

void bind_pair_frames(py::module_& module) {
    module.def("read_pairs", &read_pairs);
}

}  // namespace epitome::python
