/// Makes keywords of declared options, and words messages for Python.
#include "core/text.hpp"
#include "epitome/jobs/allocation.hpp"
#include "epitome/jobs/effect_job.hpp"
#include "epitome/jobs/estimate_job.hpp"
#include "epitome/jobs/match_job.hpp"
#include "epitome/jobs/median_job.hpp"
#include "epitome/jobs/score_job.hpp"
#include "epitome/jobs/split_job.hpp"
#include "io/consensus_files.hpp"
#include "io/median_input.hpp"
#include "io/table_file.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

std::string keyword_of(std::string name) {
    // Python has reserved these two words.
    if (name == "lambda") {
        return "lambda_";
    }
    if (name == "as") {
        return "kind";
    }
    std::ranges::replace(name, '-', '_');
    return name;
}

OptionValue value_of(py::handle given, OptionType type) {
    switch (type) {
        case OptionType::flag:
            return given.cast<bool>();
        case OptionType::count:
            return given.cast<std::uint64_t>();
        case OptionType::real:
            return given.cast<double>();
        case OptionType::word:
            return given.cast<std::string>();
        case OptionType::words:
            return given.cast<std::vector<std::string>>();
        case OptionType::numbers:
            break;
    }
    return given.cast<std::vector<double>>();
}

/// Every list of options, by the name under which Python and the manual know it.
Options options_called(std::string const& list) {
    // The lists are only read, so what they refer to keeps its defaults.
    static SplitRequest split;
    static ScoreRequest score;
    static EffectRequest effect;
    static SampleRequest sample;
    static EstimateRequest estimate;
    static MedianRequest median;
    static MatchRequest match;
    static ConsensusRequest consensus;
    static io::ConsensusFiles sheets;
    static io::ReadOptions text;
    static io::MedianFiles files;
    std::pair<std::string_view, Options> const lists[] = {
        {"allocate", allocation_options(split)},
        {"split", options_of(split)},
        {"score", options_of(score.options)},
        {"effect", options_of(effect)},
        {"columns", options_of(split.selection)},
        {"cells", options_of(text.cells)},
        {"text", options_of(text)},
        {"sample", options_of(sample)},
        {"frame", frame_options(sample.selection)},
        {"estimate", options_of(estimate)},
        {"median", options_of(median.options)},
        {"inputs", options_of(median.problem)},
        {"meaning", options_of(files.meaning)},
        {"consensus", options_of(consensus)},
        {"match", options_of(match)},
        {"sheets", options_of(sheets)},
        {"files", options_of(files)},
    };
    for (auto const& [name, options] : lists) {
        if (name == list) {
            return options;
        }
    }
    throw py::key_error(list);
}

char const* type_name(Option const& option) {
    constexpr char const* names[] = {"flag", "count", "real", "word", "words", "numbers"};
    return names[static_cast<std::size_t>(option.type())];
}

}  // namespace

std::string as_keyword(OptionMention const& option) {
    auto const& value = option.value;
    if (value.empty()) {
        return keyword_of(option.name);
    }
    bool const is_list = value.size() > 1 && value.find(',') != value.npos &&
                         value.find_first_not_of("0123456789.,") == value.npos;
    return keyword_of(option.name) + "=" +
           (parse_number(value) ? value
            : is_list           ? "[" + value + "]"
                                : '"' + value + '"');
}

void set_options(py::dict const& given, Options const& options) {
    for (auto const& option : options) {
        auto const keyword = keyword_of(option.name);
        if (!has(given, keyword.c_str())) {
            continue;
        }
        py::object const value = given[keyword.c_str()];
        try {
            if (py::isinstance<py::str>(value) &&
                (option.takes_random || option.item_names != nullptr)) {
                option.set_typed(value.cast<std::string>());
            } else {
                option.set(value_of(value, option.type()));
            }
        } catch (py::cast_error const&) {
            throw InputError(mention(option.name) + " cannot be " +
                             std::string(py::repr(value)).substr(0, 100) + ": it takes " +
                             option.expected());
        }
    }
}

void bind_options(py::module_& module) {
    py::class_<Message>(module, "Message")
        .def("with_keywords",
             [](Message const& message) { return text_of(message.worded(as_keyword)); })
        .def("with_flags", [](Message const& message) { return text_of(message.worded(as_flag)); });
    py::class_<Option>(module, "Option")
        .def_property_readonly("keyword",
                               [](Option const& option) { return keyword_of(option.name); })
        .def_property_readonly("flag",
                               [](Option const& option) {
                                   return "--" + (option.flag.empty() ? option.name : option.flag);
                               })
        .def_property_readonly("type", &type_name)
        .def_property_readonly("default", &Option::default_text)
        .def_property_readonly("description", &Option::description)
        .def_readonly("placeholder", &Option::placeholder)
        .def_readonly("methods", &Option::methods)
        .def("parse",
             [](Option const& option, std::string const& text) { return option.parse(text); });
    module.def("options", &options_called);
}

}  // namespace epitome::python
