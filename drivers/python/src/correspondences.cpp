#include "correspondences.hpp"

#include <charconv>
#include <cmath>

#include <optional>
#include <string>
#include <tuple>
#include <utility>

namespace epitome::python {
namespace {

PairList pairs_from(py::handle triples) {
    PairList pairs;
    for (auto const triple : triples) {
        auto const [source, target, confidence] =
            triple.cast<std::tuple<std::string, std::string, double>>();
        pairs.add({source, target, confidence});
    }
    return pairs;
}

NamedInput input_from(py::dict const& input) {
    if (has(input, "read")) {
        return input["read"].cast<NamedInput>();
    }
    auto name = input["name"].cast<std::string>();
    if (has(input, "pairs")) {
        return {std::move(name), pairs_from(input["pairs"])};
    }
    if (has(input, "rankings")) {
        RankingRows rows{input["items"].cast<std::vector<std::string>>()};
        for (auto const ranking : input["rankings"]) {
            auto [items, ranks] =
                ranking.cast<std::pair<std::vector<Element>, std::vector<double>>>();
            rows.rankings.push_back({std::move(items), std::move(ranks)});
        }
        take(input, "are_scores", rows.are_scores);
        return {std::move(name), std::move(rows)};
    }
    ImageRows rows{matrix_of(input["images"].cast<Array<Element>>())};
    take(input, "columns", rows.columns);
    take(input, "base", rows.base);
    return {.name = std::move(name),
            .content = std::move(rows),
            .holds_rankings = has(input, "holds_rankings")};
}

}  // namespace

TextColumns::TextColumns(py::list const& columns) {
    for (auto const column : columns) {
        auto const cells = column.cast<py::list>();
        owners_.append(cells);
        auto& texts = texts_.emplace_back();
        texts.reserve(cells.size());
        for (auto const cell : cells) {
            texts.push_back(text_in(cell));
        }
    }
}

std::string_view TextColumns::text_in(py::handle cell) {
    if (PyUnicode_CheckExact(cell.ptr())) {
        py::ssize_t size = 0;
        char const* const text = PyUnicode_AsUTF8AndSize(cell.ptr(), &size);
        if (text == nullptr) {
            throw py::error_already_set();
        }
        return {text, static_cast<std::size_t>(size)};
    }
    int overflow = 0;
    auto const whole =
        PyLong_CheckExact(cell.ptr()) ? PyLong_AsLongLongAndOverflow(cell.ptr(), &overflow) : 0;
    bool const is_whole = PyLong_CheckExact(cell.ptr()) && overflow == 0;
    // Between these bounds, Python spells a float without an exponent.
    double const real = PyFloat_CheckExact(cell.ptr()) ? PyFloat_AS_DOUBLE(cell.ptr()) : 0;
    bool const is_plain_real = std::abs(real) >= 1e-4 && std::abs(real) < 1e15;
    if (is_whole || is_plain_real) {
        auto& room = digits_.emplace_back();
        return {room.data(),
                (is_whole ? std::to_chars(room.begin(), room.end(), whole)
                          : std::to_chars(room.begin(), room.end(), real, std::chars_format::fixed))
                    .ptr};
    }
    py::str const spelt = spell_(cell);
    owners_.append(spelt);
    return spelt.cast<std::string_view>();
}

NamedProblem problem_from(py::dict const& data) {
    NamedProblem problem;
    for (auto const input : data["inputs"]) {
        problem.inputs.push_back(input_from(input.cast<py::dict>()));
    }
    if (has(data, "reference")) {
        problem.reference = input_from(data["reference"]);
    }
    if (has(data, "attributes")) {
        py::dict const given = data["attributes"];
        problem.attributes = {"attributes", matrix_of(given["values"].cast<Array<double>>())};
        take(given, "targets", problem.attributes->targets);
    }
    take(data, "source_graph", problem.source_graph);
    take(data, "target_graph", problem.target_graph);
    return problem;
}

py::object names_of(ElementNames const& names) {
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

}  // namespace epitome::python
