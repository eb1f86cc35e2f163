#include "option_flags.hpp"

#include <vector>

namespace epitome::cli {
namespace {

/// A switch that is on by default gets a flag that turns it off.
CLI::Option* add_switch(CLI::App& command, Option const& option, std::string const& name) {
    bool const is_on = option.default_text() == "true";
    return command.add_flag_function(
        (is_on ? "--no-" : "--") + name,
        [option, is_on](std::int64_t times) { option.set((times > 0) != is_on); },
        (is_on ? "Turn off: " : "") + option.description());
}

/// It takes one argument each time that it is given, so that it cannot swallow an input's name.
CLI::Option* add_list(CLI::App& command, Option const& option, std::string const& name) {
    auto const take = [option](std::vector<std::string> const& arguments) {
        std::vector<std::string> all;
        for (auto const& argument : arguments) {
            auto const words = std::get<std::vector<std::string>>(option.parse(argument));
            all.insert(all.end(), words.begin(), words.end());
        }
        option.set(all);
    };
    return command
        .add_option_function<std::vector<std::string>>("--" + name, take, option.description())
        ->allow_extra_args(false)
        ->expected(1)
        ->take_all();
}

CLI::Option* add_flag(CLI::App& command, Option const& option) {
    auto const name = option.flag.empty() ? option.name : option.flag;
    auto const type = option.type();
    if (type == OptionType::flag) {
        return add_switch(command, option, name);
    }
    if (type == OptionType::words) {
        return add_list(command, option, name)->type_name(option.placeholder + ",...");
    }
    auto const take = [option](std::string const& text) { option.set_typed(text); };
    return command.add_option_function<std::string>("--" + name, take, option.description())
        ->type_name(option.placeholder + (type == OptionType::numbers ? ",..." : ""));
}

}  // namespace

void add_flags(CLI::App& command, Options const& options, std::string const& heading) {
    for (auto const& option : options) {
        auto* const flag = add_flag(command, option)->group(heading);
        if (!option.excludes.empty()) {
            flag->excludes("--" + option.excludes);
        }
    }
}

}  // namespace epitome::cli
