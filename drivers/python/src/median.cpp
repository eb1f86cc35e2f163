/// `median`, on the plain lists and arrays that _correspondences.py prepares.
#include "correspondences.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/median/registry.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

py::dict figures_of(CorrespondenceReport const& report) {
    return with_accuracy(py::dict("pairs"_a = report.pairs), report.accuracy);
}

}  // namespace

py::dict answer_of(MedianReport const& report) {
    auto const& problem = report.problem;
    auto const& result = report.result;
    py::list inputs;
    for (std::size_t k = 0; k < report.inputs.size(); ++k) {
        auto figures = figures_of(report.inputs[k]);
        figures["dropped_pairs"] = problem.origins[k].dropped();
        figures["distance"] = result.distances[k];
        inputs.append(figures);
    }
    py::list ranking;
    for (auto const [item, margin] : report.ranking) {
        ranking.append(
            py::make_tuple(item, problem.targets.value(result.correspondence[item]), margin));
    }
    return py::dict(
        "ranking"_a = ranking, "distance"_a = report.distance,
        "counts_positions"_a = problem.rankings.has_value(),
        "images"_a = array_of<Element>(result.correspondence),
        "votes"_a = array_of<Weight>(result.votes), "certain"_a = array_of<bool>(result.certain),
        "weight_scale"_a = problem.weight_scale, "method"_a = result.method, "sod"_a = result.sod,
        "lower_bound"_a = result.lower_bound, "optimal"_a = result.optimal,
        "set_median_sod"_a = result.set_median_sod, "dropped_pairs"_a = report.dropped_pairs,
        "median"_a = figures_of(report.median), "inputs"_a = inputs,
        "warnings"_a = report.warnings);
}

namespace {

/// `on_names` gets the sources' and the targets' names in the order of their numbers, before the
/// work begins and so before `own_distance` is first called.
py::dict solve(py::dict const& data, py::dict const& given, py::object const& on_names,
               py::object const& own_distance) {
    MedianRequest request{problem_from(data), {.distance = "", .execution = interruptible(given)}};
    set_options(given, options_of(request.problem) + options_of(request.options));
    Correspondence last_ranking;
    request.on_numbered = [&](NumberedProblem const& problem) {
        if (auto const& rankings = problem.rankings) {
            last_ranking = (*rankings)[rankings->size() - 1].positions(rankings->items());
        }
        py::gil_scoped_acquire const gil;
        on_names(names_of(problem.sources), names_of(problem.targets));
    };
    if (has(data, "judges_last_input")) {
        if (traits_of_distance(request.options.distance.empty() ? "hamming"
                                                                : request.options.distance)
                .compares_graphs) {
            throw InputError(
                "the distance graph is fitted to the inputs, so sod cannot judge another candidate "
                "by it");
        }
        // It is at no distance from itself, so its SOD is that to the other inputs.
        request.options.method = "candidate";
        request.options.with_lower_bound = false;
        request.options.own_method = [&](CorrespondenceSet const& inputs, MedianOptions const&) {
            auto const last = inputs[inputs.size() - 1];
            return last_ranking.empty() ? Correspondence(last.begin(), last.end()) : last_ranking;
        };
    }
    if (own_distance.is_none()) {
        return answer_of(without_gil([&] { return run_median(std::move(request)); }));
    }
    request.own_distance = {[&](CorrespondenceView a, CorrespondenceView b) {
        return own_distance(array_of<Element>(a), array_of<Element>(b)).cast<double>();
    }};
    // The time goes in Python, which threads would not speed up: keep the GIL and stay on one.
    request.options.execution.threads = 1;
    return answer_of(run_median(std::move(request)));
}

}  // namespace

void bind_median(py::module_& module) {
    module.def("median", &solve);
}

}  // namespace epitome::python
