#include "io/record_file.hpp"

#include <fmt/format.h>

#include "io/labels_file.hpp"

#include <nlohmann/json.hpp>

namespace epitome::io {
namespace {

using RecordJson = nlohmann::ordered_json;

constexpr char const* record_format = "epitome-design";

OptionValue option_value_of(nlohmann::json const& json) {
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
    RecordJson json = {{"format", record_format},
                       {"version", record.version},
                       {"method", record.method},
                       {"seed", record.seed},
                       {"options", options},
                       {"part_names", record.part_names},
                       {"extended", record.is_extension},
                       {"rows", record.rows},
                       {"columns", record.columns},
                       {"checksum", record.checksum}};
    if (record.baseline) {
        // This kind of object searches its keys at each insertion, unless it is made at once.
        json["baseline"] = RecordJson::object_t(record.baseline->begin(), record.baseline->end());
        json["blank"] = record.blank;
        json["labels"] = record.labels;
        json["places"] = record.places;
        json["allocation"] = record.is_allocation;
    }
    for (auto const& step : record.steps) {
        json["steps"].push_back(
            {{"seed", step.seed}, {"rows", step.rows}, {"arrivals", step.arrivals}});
    }
    return json.dump(2, ' ', false, RecordJson::error_handler_t::replace) + "\n";
}

DesignRecord parse_record(std::string_view text, std::string const& name) {
    auto const refusal = [&](std::string const& cause) {
        return InputError({name}, "this is not a record of a design, as a split writes with " +
                                      mention("record") + ": " + cause);
    };
    auto const stay_shallow = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
        constexpr int deepest = 8;
        return depth <= deepest ? true : throw refusal("it is nested too deeply");
    };
    try {
        auto const json = nlohmann::json::parse(text, stay_shallow);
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
        if (json.contains("baseline")) {
            json.at("baseline").get_to(record.baseline.emplace());
            json.at("blank").get_to(record.blank);
            json.at("labels").get_to(record.labels);
            record.places = json.value("places", record.places);
            json.at("allocation").get_to(record.is_allocation);
        }
        for (auto const& step : json.value("steps", nlohmann::json::array())) {
            record.steps.push_back({step.at("seed"), step.at("rows"), step.at("arrivals")});
        }
        return record;
    } catch (nlohmann::json::exception const& error) {
        throw refusal(error.what());
    }
}

DesignRecord read_record(Path const& path) {
    return parse_record(read_text(path), path.string());
}

Path record_beside(Path const& file) {
    std::error_code ignored;
    bool const is_stream = file.empty() || file == "-" || is_other(file, ignored) ||
                           file.native().starts_with("/dev/fd/") ||
                           file.native().starts_with("/dev/std") ||
                           file.native().starts_with("/proc/");
    return is_stream ? Path() : Path(file.native() + ".record.json");
}

bool has_contents(Path const& file) {
    std::error_code ignored;
    return !record_beside(file).empty() && is_regular_file(file, ignored) &&
           file_size(file, ignored) > 0;
}

std::optional<DesignRecord> peek_at_record(Path const& path) {
    if (!has_contents(path)) {
        return std::nullopt;
    }
    Peek const peek;
    try {
        return read_record(path);
    } catch (InputError const&) {
        return std::nullopt;
    }
}

std::optional<DesignRecord> find_record(Path const& labels, std::string const& column,
                                        std::vector<Message>& warnings,
                                        std::vector<Path> other_places) {
    if (!has_contents(labels)) {
        return std::nullopt;
    }
    auto const beside = record_beside(labels);
    other_places.insert(other_places.begin(), beside);
    for (auto const& place : other_places) {
        if (auto record = peek_at_record(place); record && has_labels_of(labels, column, *record)) {
            return record;
        }
    }
    if (has_contents(beside)) {
        warnings.emplace_back(
            Location{beside.string()},
            fmt::format(
                "this is not the record of {} as that file is now, so its design is not used",
                labels.string()));
    }
    return std::nullopt;
}

std::optional<DesignRecord> record_before_edits(Path const& labels,
                                                std::vector<Message>& warnings) {
    auto record = peek_at_record(record_beside(labels));
    if (!record || record->is_allocation) {
        return std::nullopt;
    }
    record->places.clear();
    warnings = {Message({labels.string()},
                        fmt::format("these labels have changed since {} was written. Its design "
                                    "still applies, unless you remove it",
                                    record_beside(labels).string()))};
    return record;
}

bool are_of_one_split(DesignRecord const& one, DesignRecord const& other) {
    return one.seed == other.seed && one.checksum == other.checksum && one.labels == other.labels;
}

void refuse_to_replace_allocation(Path const& file) {
    throw InputError(
        {file.string()},
        "this file exists, and an allocation is never replaced. To add rows to it, give " +
            mention("extend") + "; to start another, name another file");
}

void protect_record(Path const& path, bool is_allocation, DesignRecord const* earlier) {
    auto const stored = peek_at_record(path);
    bool const is_extended = stored && earlier != nullptr && are_of_one_split(*stored, *earlier);
    if (!is_extended && (is_allocation ? has_contents(path) : stored && stored->is_allocation)) {
        refuse_to_replace_allocation(path);
    }
}

}  // namespace epitome::io
