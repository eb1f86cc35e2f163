#include "outside/user_code.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "outside/command.hpp"

namespace epitome::experiments {
namespace {

std::vector<NamedArgument> options_in(Settings const& settings) {
    std::vector<NamedArgument> options;
    for (std::size_t k = 0; k < settings.keys().size(); ++k) {
        auto const* const value = settings.values()[k];
        if (value != nullptr && settings.keys()[k].type == Type::any) {
            options.push_back({value->words.front(), {value->words.back(), value->text}});
        }
    }
    return options;
}

[[noreturn]] void refuse_shape(Code const& code, Numbers const& array, std::string_view wanted) {
    auto const returned = array.shape.empty()
                              ? std::string("a single number")
                              : fmt::format("an array of shape {}", fmt::join(array.shape, " x "));
    throw InputError(fmt::format("the {} returned {}, not {}", code.title(), returned, wanted));
}

/// For code whose failure would otherwise seem to be the method's.
template <class Work>
Reply naming_the_code(Code const& code, Work const& work) try {
    return work();
} catch (InputError const& error) {
    throw InputError(fmt::format("the {} failed: ", code.title()) + error.message());
}

}  // namespace

UserCode::UserCode(Plan const& plan, CodeFiles const& files, StageTimer const& timer)
    : signature_(plan.workload().signature), files_(files), timer_(timer), python_(files) {
    for (auto const& code : plan.code()) {
        functions_[code.title()] = [this, &code](Call call, Execution const& execution) {
            return naming_the_code(code, [&] {
                auto const& names = python_.load(code, execution);
                std::erase_if(call.keywords, [&](auto const& each) {
                    return std::ranges::count(names, each.name) == 0;
                });
                return invoke(code, std::move(call), execution);
            });
        };
    }
}

std::vector<std::string> UserCode::begin(Stage stage, Code const& code,
                                         std::vector<std::string> offered, Call const& call,
                                         Execution const& execution) {
    bool const is_python = code.command.empty();
    if (is_python && !python_.has_loaded(code)) {
        timer_.begin(Stage::start_of_python);
    }
    auto const* const parameters = is_python ? &python_.load(code, execution) : nullptr;
    std::erase_if(offered, [&](std::string const& name) {
        bool const is_named =
            is_python ? std::ranges::count(*parameters, name) > 0 : code.has_placeholder(name);
        return !is_named || std::ranges::count(call.keywords, name, &NamedArgument::name) > 0;
    });
    timer_.begin(stage);
    return offered;
}

Reply UserCode::invoke(Code const& code, Call call, Execution const& execution) {
    call.seed >>= 33;  // scikit-learn and R take seeds of at most 31 bits.
    if (call.passes_seed) {
        call.positional.push_back({"seed", integer_argument(static_cast<std::int64_t>(call.seed))});
    }
    return code.command.empty() ? python_.call(code, call, execution)
                                : run_command(code, files_.folder, call, execution);
}

Reply UserCode::solve(Code const& code, Instance const& instance, Settings const& method,
                      std::uint64_t seed, Execution const& execution) {
    Call call{.keywords = options_in(method), .seed = seed};
    auto const extras = begin(Stage::method, code, signature_.extras, call, execution);
    for (auto const& name : signature_.positional) {
        call.positional.push_back({name, instance.argument(name, method, extras)});
    }
    for (auto const& name : extras) {
        call.keywords.push_back({name, instance.argument(name, method, extras)});
    }
    auto reply = invoke(code, std::move(call), execution);
    if (reply.arrays.front().shape.size() != 1) {
        refuse_shape(code, reply.arrays.front(), "a vector");
    }
    return reply;
}

double UserCode::measure(Code const& code, Instance const& instance, Settings const& method,
                         Answer const& answer, std::uint64_t seed, Execution const& execution) {
    auto offered = signature_.extras;
    offered.insert(offered.end(), signature_.extras_of_measures.begin(),
                   signature_.extras_of_measures.end());
    Call call{.seed = seed, .passes_seed = false};
    auto const extras = begin(Stage::measures, code, std::move(offered), call, execution);
    call.positional.push_back({"input", instance.argument("input", method, extras)});
    call.positional.push_back({"answer", vector_argument(answer.values)});
    for (auto const& name : extras) {
        call.keywords.push_back({name, instance.argument(name, method, extras)});
    }
    auto const reply =
        naming_the_code(code, [&] { return invoke(code, std::move(call), execution); });
    if (reply.arrays.size() != 1 || reply.arrays.front().values.size() != 1) {
        refuse_shape(code, reply.arrays.front(), "a number");
    }
    return reply.arrays.front().values.front();
}

std::vector<Numbers> UserCode::generate(Code const& code, Settings const& instance,
                                        std::uint64_t seed, Execution const& execution) {
    Call call{.keywords = options_in(instance), .seed = seed};
    // The keys of the built-in generators, such as n, are passed too where the config gives them.
    for (auto const& key : instance.keys()) {
        auto const* const value = instance.find(key.name);
        bool const is_number = key.type == Type::integer || key.type == Type::real;
        if (is_number && value != nullptr && !value->location.file.empty()) {
            call.keywords.push_back({key.name, {value->text, value->text}});
        }
    }
    begin(Stage::instance, code, {}, call, execution);
    auto reply = invoke(code, std::move(call), execution);
    bool const has_graphs = reply.arrays.size() > 2;
    if (has_graphs && !signature_.takes_graphs) {
        throw InputError(
            fmt::format("the {} returned graphs, which are for medians", code.title()));
    }
    if (auto const& array = reply.arrays.front();
        array.shape.size() != 2 || (array.values.empty() && !has_graphs)) {
        refuse_shape(code, array, "a matrix with rows and columns");
    }
    return std::move(reply.arrays);
}

}  // namespace epitome::experiments
