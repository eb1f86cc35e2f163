/// The instances of `epitome run`: its generators, and files as its methods see them.
#include "epitome/jobs/median_job.hpp"
#include "epitome/jobs/table_options.hpp"
#include "epitome/median/generators.hpp"
#include "epitome/median/graph_pairs.hpp"
#include "epitome/ranking/mallows.hpp"
#include "epitome/split/generators.hpp"
#include "epitome/table/encoding.hpp"
#include "io/median_input.hpp"
#include "support.hpp"
#include "table/categories.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

template <class T, class Source>
Array<T> array_of_matrix(Source const& matrix) {
    return array_of<T>(matrix.values()).reshape({matrix.rows(), matrix.columns()});
}

template <class Pairs>
Array<std::int64_t> array_of_pairs(Pairs const& pairs) {
    std::vector<std::int64_t> ends;
    for (auto const& [first, second] : pairs) {
        ends.insert(ends.end(), {first, second});
    }
    return array_of<std::int64_t>(ends).reshape({pairs.size(), std::size_t{2}});
}

Array<std::int64_t> images_of(CorrespondenceSet const& inputs) {
    return array_of_matrix<std::int64_t>(inputs.images());
}

py::list listed(ElementNames const& names) {
    py::list all;
    for (Element element = 0; std::cmp_less(element, names.size()); ++element) {
        all.append(text_of(names[element]));
    }
    return all;
}

py::dict read_correspondences(std::vector<std::string> const& names, py::dict const& given) {
    io::ReadingNotes notes;
    NamedProblem named;
    io::MedianFiles files{
        io::expand_folders(std::vector<io::Path>(names.begin(), names.end()), notes)};
    set_options(given, options_of(named) + options_of(files));
    auto const problem = without_gil([&] {
        io::read_problem(files, named, notes);
        return number_elements(std::move(named));
    });
    notes.warnings.insert(notes.warnings.end(), problem.warnings.begin(), problem.warnings.end());
    py::list origins;
    std::vector<double> weights;
    for (std::size_t k = 0; k < problem.inputs.size(); ++k) {
        origins.append(text_of(problem.origins[k].name));
        weights.push_back(static_cast<double>(problem.inputs.weights()[k]) /
                          static_cast<double>(problem.weight_scale));
    }
    py::dict read("inputs"_a = images_of(problem.inputs), "weights"_a = array_of<double>(weights),
                  "names"_a = origins, "sources"_a = listed(problem.sources),
                  "targets"_a = listed(problem.targets), "warnings"_a = notes.warnings);
    if (problem.reference) {
        read["reference"] = array_of_pairs(problem.reference->pairs);
    }
    if (problem.attributes.rows() > 0) {
        read["attributes"] = array_of_matrix<double>(problem.attributes);
    }
    if (problem.source_graph && problem.target_graph) {
        read["source_graph"] = array_of_pairs(*problem.source_graph);
        read["target_graph"] = array_of_pairs(*problem.target_graph);
    }
    return read;
}

py::tuple encode_table(NamedTable const& table, py::dict const& given) {
    Selection selection;
    set_options(given, options_of(selection));
    std::vector<Message> warnings;
    auto const encoded = without_gil([&] { return encode(table, selection, warnings); });
    return py::make_tuple(array_of_matrix<float>(encoded.points), warnings);
}

/// A missing cell is empty.
py::list texts_of_column(NamedTable const& table, std::string const& column) {
    auto const found = categories_of(column_of(table, column));
    py::list texts;
    for (auto const code : found.codes) {
        texts.append(text_of(found.has_missing && code == 0 ? "" : found.names[code]));
    }
    return texts;
}

/// None unless the column holds numbers. One that nearly does is refused, with its line.
py::object numbers_of_column(NamedTable const& table, std::string const& name) {
    auto const column = column_of(table, name);
    if (column.fault) {
        throw located(table, *column.fault);
    }
    return column.kind == Column::Kind::number ? py::object(array_of<double>(column.numbers))
                                               : py::none();
}

py::dict graph_pair(std::size_t n, std::size_t m, std::uint64_t seed, double noise,
                    double edge_noise, double degree, std::size_t dimension) {
    auto const made = without_gil([&] {
        return random_graph_pair(n, m, seed, {noise, edge_noise, degree, dimension});
    });
    return py::dict("inputs"_a = images_of(made.inputs),
                    "truth"_a = array_of<std::int64_t>(made.truth),
                    "source_graph"_a = array_of_pairs(made.source_graph),
                    "target_graph"_a = array_of_pairs(made.target_graph),
                    "source_attributes"_a = array_of_matrix<double>(made.source_attributes),
                    "target_attributes"_a = array_of_matrix<double>(made.target_attributes));
}

py::tuple mallows_positions(std::size_t n, std::size_t m, std::uint64_t seed, double dispersion,
                            double unmatched_share, std::size_t top, double tied) {
    auto const made = without_gil([&] {
        return mallows_rankings(n, m, seed, {dispersion, unmatched_share, top, tied});
    });
    Matrix<Element> positions(m, n);
    for (std::size_t k = 0; k < m; ++k) {
        std::ranges::copy(made.inputs[k].positions(n), positions.row(k).begin());
    }
    return py::make_tuple(array_of_matrix<std::int64_t>(positions),
                          array_of<std::int64_t>(made.truth.positions(n)));
}

/// Binds a generator of points.
template <class... Arguments>
auto giving_array(Matrix<float> (*generate)(Arguments...)) {
    return [generate](Arguments... arguments) {
        return array_of_matrix<float>(without_gil([&] { return generate(arguments...); }));
    };
}

}  // namespace

void bind_instances(py::module_& module) {
    module.def("read_correspondences", &read_correspondences);
    module.def("encode_table", &encode_table);
    module.def("texts_of", &texts_of_column);
    module.def("numbers_of", &numbers_of_column);
    module.def("uniform_correspondences", [](std::size_t n, std::size_t m, std::uint64_t seed) {
        return images_of(without_gil([&] { return uniform_correspondences(n, m, seed); }));
    });
    module.def("noisy_correspondences", [](std::size_t n, std::size_t m, std::uint64_t seed,
                                           double noise, double unmatched_share) {
        auto const made = without_gil([&] {
            return noisy_correspondences(n, m, seed, {noise, unmatched_share});
        });
        return py::make_tuple(images_of(made.inputs), array_of<std::int64_t>(made.truth));
    });
    module.def("mallows_rankings", &mallows_positions);
    module.def("random_graph_pair", &graph_pair);
    module.def("gaussian_points", giving_array(gaussian_points));
    module.def("uniform_points", giving_array(uniform_points));
    module.def("mixture_points", giving_array(mixture_points));
}

}  // namespace epitome::python
