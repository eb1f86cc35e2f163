/// `median`, on the plain lists and arrays that _correspondences.py prepares.
#include <tuple>
#include <variant>

#include "epitome/median/detail/named_median.hpp"
#include "epitome/median/distance.hpp"
#include "io/median_input.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

detail::PairList pairs_from(py::handle triples) {
    detail::PairList pairs;
    for (auto const triple : triples) {
        auto const [source, target, confidence] =
            triple.cast<std::tuple<std::string, std::string, double>>();
        pairs.add({source, target, confidence});
    }
    return pairs;
}

detail::NamedInput input_from(py::dict const& input) {
    auto name = input["name"].cast<std::string>();
    if (has(input, "pairs")) {
        return {std::move(name), pairs_from(input["pairs"])};
    }
    detail::ImageRows rows{matrix_of(input["images"].cast<Array<Element>>())};
    take(input, "columns", rows.columns);
    return {std::move(name), std::move(rows)};
}

std::optional<detail::NamedGraph> graph_from(py::dict const& data, char const* key) {
    if (!has(data, key)) {
        return {};
    }
    py::dict const given = data[key];
    detail::NamedGraph graph{key, pairs_from(given["edges"])};
    take(given, "nodes", graph.nodes);
    return graph;
}

detail::NamedProblem problem_from(py::dict const& data) {
    detail::NamedProblem problem;
    for (auto const input : data["inputs"]) {
        problem.inputs.push_back(input_from(input.cast<py::dict>()));
    }
    take(data, "weights", problem.weights);
    take(data, "base", problem.base);
    take(data, "allow_unknown", problem.allow_unknown);
    if (has(data, "reference")) {
        problem.reference = input_from(data["reference"]);
    }
    if (has(data, "attributes")) {
        py::dict const given = data["attributes"];
        problem.attributes = {"attributes", matrix_of(given["values"].cast<Array<double>>())};
        take(given, "targets", problem.attributes->targets);
    }
    problem.source_graph = graph_from(data, "source_graph");
    problem.target_graph = graph_from(data, "target_graph");
    return problem;
}

MedianOptions options_from(py::dict const& given) {
    MedianOptions options{.execution = interruptible(given)};
    take(given, "method", options.method);
    take(given, "distance", options.distance);
    take(given, "min_votes", options.min_votes);
    take(given, "unmatched_cost", options.unmatched_cost);
    take(given, "lambda_", options.lambda);
    take(given, "variant", options.evolutionary.variant);
    take(given, "omega", options.evolutionary.omega);
    take(given, "seed", options.evolutionary.seed);
    take(given, "iterations", options.evolutionary.iterations);
    take(given, "sod_threshold", options.evolutionary.sod_threshold);
    take(given, "min_gain", options.evolutionary.min_gain);
    take(given, "time_limit", options.evolutionary.time_limit);
    return options;
}

/// A `range` where the names are consecutive numbers, so that millions of them cost nothing.
py::object names_of(detail::ElementNames const& names) {
    auto const size = static_cast<Element>(names.size());
    if (names.are_counted()) {
        auto const first = size > 0 ? *names.number(0) : 0;
        return py::module_::import("builtins").attr("range")(first, first + size);
    }
    py::list all;
    for (Element element = 0; element < size; ++element) {
        all.append(names[element]);
    }
    return all;
}

py::dict figures_of(detail::CorrespondenceReport const& report) {
    py::dict figures("pairs"_a = report.pairs);
    if (report.accuracy) {
        figures["precision"] = report.accuracy->precision;
        figures["recall"] = report.accuracy->recall;
        figures["f1"] = report.accuracy->f1;
    }
    return figures;
}

py::dict answer_of(detail::NumberedProblem const& problem, MedianResult const& result) {
    auto const report =
        without_gil([&] { return detail::report_on(problem, result.correspondence); });
    py::list inputs;
    for (std::size_t k = 0; k < report.inputs.size(); ++k) {
        auto figures = figures_of(report.inputs[k]);
        figures["dropped_pairs"] = problem.origins[k].dropped();
        figures["distance"] = result.distances[k];
        inputs.append(figures);
    }
    return py::dict(
        "images"_a = array_of<Element>(result.correspondence),
        "votes"_a = array_of<Weight>(result.votes), "certain"_a = array_of<bool>(result.certain),
        "weight_scale"_a = problem.weight_scale, "method"_a = result.method, "sod"_a = result.sod,
        "lower_bound"_a = result.lower_bound, "optimal"_a = result.optimal,
        "set_median_sod"_a = result.set_median_sod, "dropped_pairs"_a = report.dropped_pairs,
        "median"_a = figures_of(report.median), "inputs"_a = inputs,
        "warnings"_a = texts_of(report.warnings));
}

py::dict solve(detail::NumberedProblem const& problem, py::dict const& given,
               py::object const& own_distance) {
    auto options = options_from(given);
    if (own_distance.is_none()) {
        return answer_of(problem, without_gil([&] { return detail::median_of(problem, options); }));
    }
    detail::DistanceFunctions functions;
    functions.distance = [&](CorrespondenceView a, CorrespondenceView b) {
        return own_distance(array_of<Element>(a), array_of<Element>(b)).cast<double>();
    };
    // The time goes in Python, which threads would not speed up: keep the GIL and stay on one.
    options.execution.threads = 1;
    return answer_of(problem, detail::median_of(problem, functions, options));
}

/// The triples in a file, and the reader's warnings.
py::tuple read_pairs(std::string const& path) {
    io::ReadingNotes notes;
    auto const input = without_gil([&] { return io::read_correspondences(path, notes); });
    auto const* const pairs = std::get_if<detail::PairList>(&input.content);
    if (pairs == nullptr) {
        throw InputError({path}, "this table holds no pairs. Call two columns source and target");
    }
    py::list triples;
    for (std::size_t i = 0; i < pairs->size(); ++i) {
        auto const pair = (*pairs)[i];
        triples.append(py::make_tuple(pair.source, pair.target, pair.confidence));
    }
    return py::make_tuple(triples, texts_of(notes.warnings));
}

}  // namespace

void bind_median(py::module_& module) {
    module.def("read_pairs", &read_pairs);
    using Problem = detail::NumberedProblem;
    py::class_<Problem>(module, "MedianProblem")
        .def(py::init([](py::dict const& data, std::string const& distance) {
            auto named = problem_from(data);
            detail::check_all_data_is_used(named, distance);
            return without_gil([&] { return detail::number_elements(std::move(named)); });
        }))
        .def("sources", [](Problem const& problem) { return names_of(problem.sources); })
        .def("targets", [](Problem const& problem) { return names_of(problem.targets); })
        .def("warnings", [](Problem const& problem) { return texts_of(problem.warnings); })
        .def("solve", &solve);
}

}  // namespace epitome::python
