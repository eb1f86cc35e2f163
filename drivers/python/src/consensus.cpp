/// `consensus`, on the plain lists and arrays that _consensus.py prepares.
#include <tuple>
#include <utility>
#include <vector>

#include "consensus/job/pair_describer.hpp"
#include "core/text.hpp"
#include "correspondences.hpp"
#include "epitome/jobs/consensus_job.hpp"
#include "io/consensus_files.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

/// Each row is a source, a target, a verdict, a pair's id and a place for messages.
void add_verdicts(py::handle rows, std::vector<NamedVerdict>& verdicts) {
    using Text = std::string;
    for (auto const row : rows) {
        auto const [source, target, cell, id, place] =
            row.cast<std::tuple<Text, Text, Text, Text, Text>>();
        auto const verdict = parse_verdict(cell);
        if (!verdict) {
            throw InputError({place}, excerpt(cell) + " is no verdict. Give yes, no or unsure");
        }
        verdicts.push_back({source, target, *verdict, id, {place}});
    }
}

py::dict estimates_of(ExpectedAccuracy const& expected, std::optional<Accuracy> const& scored) {
    return with_accuracy(
        py::dict("pairs"_a = expected.pairs, "estimated_precision"_a = expected.precision,
                 "estimated_recall"_a = expected.recall, "estimated_f1"_a = expected.f1),
        scored);
}

/// The columns for the pairs with these indices, with their elements as numbers.
py::dict described_pairs(ConsensusReport const& report, detail::PairDescriber const& describer,
                         std::span<std::size_t const> indices) {
    constexpr std::size_t batch = 64;
    auto const& result = report.result;
    std::vector<py::object> proposers_of(result.coalitions.size());
    py::list proposers(indices.size());
    py::list rivals(indices.size());

    detail::TextBuffer text;
    for (std::size_t row = 0; row < indices.size();) {
        for (auto const& found :
             describer.rivals_of(indices.subspan(row, std::min(batch, indices.size() - row)))) {
            auto const coalition = result.pairs[indices[row]].coalition;
            auto& names = proposers_of[coalition];
            if (!names) {
                names = py::tuple(py::cast(describer.labels_of(coalition)));
            }
            proposers[row] = py::list(names);
            py::list entries(found.entries());
            for (std::size_t entry = 0; entry < found.entries(); ++entry) {
                text.shrink_to(0);
                describer.append_entry(text, found, entry);
                entries[entry] = py::str(text.view().data(), text.size());
            }
            rivals[row++] = entries;
        }
    }
    auto const column = [&]<class T>(T ConsensusPair::*field) {
        Array<T> values(std::ssize(indices));
        std::ranges::transform(indices, values.mutable_data(),
                               [&](auto i) { return result.pairs[i].*field; });
        return values;
    };
    return py::dict(
        "source"_a = column(&ConsensusPair::source), "target"_a = column(&ConsensusPair::target),
        "probability"_a = column(&ConsensusPair::probability), "proposers"_a = proposers,
        "rivals"_a = rivals, "kept"_a = column(&ConsensusPair::kept));
}

py::dict consensus_answer(ConsensusReport const& report, bool all) {
    auto const& result = report.result;
    py::list inputs;
    for (std::size_t k = 0; k < report.inputs.size(); ++k) {
        auto const& input = report.inputs[k];
        auto figures = estimates_of(result.inputs[k], input.accuracy);
        figures["family"] = input.family.empty() ? py::none() : text_of(input.family);
        figures["label"] = input.label;
        inputs.append(figures);
    }
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < result.pairs.size(); ++i) {
        if (all || result.pairs[i].kept) {
            shown.push_back(i);
        }
    }
    detail::PairDescriber const describe(report, {.threads = 1});
    // The collector would go through the new lists again and again, and none of them is garbage.
    int was_collecting = PyGC_Disable();
    std::shared_ptr<int> const resume(
        &was_collecting, [](int const* was) { (void)(*was != 0 && PyGC_Enable() != 0); });
    return py::dict("sources"_a = names_of(report.sources), "targets"_a = names_of(report.targets),
                    "pairs"_a = described_pairs(report, describe, shown),
                    "queue"_a = described_pairs(report, describe, result.queue),
                    "kept"_a = estimates_of(result.kept, report.accuracy), "inputs"_a = inputs,
                    "agreement"_a = array_of<double>(result.agreement.values()),
                    "labels"_a = report.labels, "warnings"_a = report.warnings);
}

py::dict find_consensus(py::dict const& data, py::dict const& given) {
    ConsensusRequest request{.problem = problem_from(data), .execution = interruptible(given)};
    io::ConsensusFiles files;
    set_options(given, options_of(request) + options_of(files));
    if (!files.queue.empty() && request.review == 0) {
        throw InputError(mention("queue") + " needs " + mention("review") + ", a number of pairs");
    }
    std::vector<Message> warnings;
    request.verdicts = io::read_verdicts(files.verdicts, warnings);
    add_verdicts(data["verdicts"], request.verdicts);
    io::read_labels(files.labels, {}, request.labels, warnings);
    for (auto const table : data["labels"]) {
        auto [header, columns] = table.cast<std::pair<std::vector<std::string>, py::list>>();
        TextColumns const cells(columns);
        io::add_labels({"labels", std::move(header), cells.texts()}, {}, request.labels);
    }
    io::check_output(files.queue,
                     std::vector<io::Path>(files.verdicts.begin(), files.verdicts.end()));
    io::check_queue(files.queue, request.verdicts);

    auto report = without_gil([&] { return run_consensus(std::move(request)); });
    report.warnings.insert(report.warnings.begin(), warnings.begin(), warnings.end());
    if (!files.queue.empty()) {
        io::OutputFile queue(files.queue);
        io::write_queue(queue, files.queue, report);
        queue.commit();
    }
    return consensus_answer(report, files.all);
}

}  // namespace

void bind_consensus(py::module_& module) {
    module.def("consensus", &find_consensus);
}

}  // namespace epitome::python
