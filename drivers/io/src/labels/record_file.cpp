#include "io/record_file.hpp"

#include <nlohmann/json.hpp>

namespace epitome::io {
namespace {

using RecordJson = nlohmann::ordered_json;

constexpr char const* record_format = "epitome-design";

OptionValue option_value_of(RecordJson const& json) {
    if (json.is_boolean()) {
        return json.get<bool>();
    }
    if (json.is_number()) {
        return json.is_number_unsigned() ? OptionValue(json.get<std::uint64_t>())
                                         : json.get<double>();
    }
    if (!json.is_array()) {
        return json.get<std::string>();
    }
    if (!json.empty() && json.front().is_number()) {
        return json.get<std::vector<double>>();
    }
    return json.get<std::vector<std::string>>();
}

}  // namespace

std::string record_text(DesignRecord const& record) {
    auto options = RecordJson::object();
    for (auto const& [name, value] : record.options) {
        options[name] = std::visit([](auto const& plain) { return RecordJson(plain); }, value);
    }
    RecordJson const json = {{"format", record_format},
                             {"version", record.version},
                             {"method", record.method},
                             {"seed", record.seed},
                             {"options", options},
                             {"part_names", record.part_names},
                             {"extended", record.is_extension},
                             {"rows", record.rows},
                             {"columns", record.columns},
                             {"checksum", record.checksum}};
    return json.dump(2, ' ', false, RecordJson::error_handler_t::replace) + "\n";
}

DesignRecord read_record(Path const& path) {
    auto const text = read_text(path);
    auto const refusal = [&](std::string const& cause) {
        return InputError({path.string()},
                          "this is not a record of a design, as a split writes with " +
                              mention("record") + ": " + cause);
    };
    auto const stay_shallow = [&](int depth, RecordJson::parse_event_t, RecordJson&) {
        constexpr int deepest = 8;
        return depth <= deepest ? true : throw refusal("it is nested too deeply");
    };
    try {
        auto const json = RecordJson::parse(text, stay_shallow);
        if (json.at("format") != record_format) {
            throw refusal("its format has another name");
        }
        DesignRecord record;
        json.at("version").get_to(record.version);
        json.at("method").get_to(record.method);
        json.at("seed").get_to(record.seed);
        json.at("part_names").get_to(record.part_names);
        json.at("extended").get_to(record.is_extension);
        json.at("rows").get_to(record.rows);
        json.at("columns").get_to(record.columns);
        json.at("checksum").get_to(record.checksum);
        for (auto const& option : json.at("options").items()) {
            record.options[option.key()] = option_value_of(option.value());
        }
        return record;
    } catch (RecordJson::exception const& error) {
        throw refusal(error.what());
    }
}

}  // namespace epitome::io
