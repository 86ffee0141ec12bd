#pragma once

#include "device/simulated_gpu.h"

#include <list>

namespace atlas::runtime {

/// The kernels and variables of a program, by the host addresses under which its start-up code registers them.
class Symbols {
public:
    /// The device code of one source file, or of a module that the program has loaded.
    struct Unit {
        const void* fatBinary = nullptr;
        std::shared_ptr<device::Module> module; ///< Once it is needed.
        std::set<std::string> names;            ///< What `find` has found. Their addresses stand for them.
    };

    Symbols(device::SimulatedGpu& gpu, const launch::RuntimeSettings& settings) : gpu_(gpu), settings_(settings) {}

    Unit& addUnit(const void* fatBinary) { return units_.emplace_back(Unit{fatBinary}); }
    void add(Unit& unit, const void* hostAddress, const char* name, bool isVariable) {
        symbols_[hostAddress] = {&unit, name, isVariable};
    }
    /// Of the variable whose stand-in on the host starts there. Empty where none does.
    std::string variableNameAt(const void* hostAddress) const;
    void forgetAttributes();

    // These throw Refusal.
    /// An image is PTX that ends with a zero, or a fat binary.
    std::string ptxInImage(const void* image) const;
    Unit& load(const void* image);
    void unload(const void* unit);
    /// What `function` or `variable` takes for that name in a loaded unit.
    const void* find(const void* unit, const char* name, bool isVariable);
    device::Function& function(const void* stub);
    sim::Buffer& variable(const void* shadow);
    void* addressOf(const void* shadow, size_t offset) {
        return device::pointerTo(variable(shadow).address() + offset);
    }
    const void* stubOf(const device::Function& function) const;

private:
    struct Symbol {
        Unit* unit = nullptr;
        std::string name;
        bool isVariable = false;
    };

    const std::shared_ptr<device::Module>& moduleOf(Unit& unit);
    std::shared_ptr<device::Module> parse(std::string ptx, std::string unoptimisedPtx);

    std::string unoptimisedPtxFor(const Unit& unit) const;

    device::SimulatedGpu& gpu_;
    const launch::RuntimeSettings& settings_;
    std::list<Unit> units_;
    std::map<const void*, Unit*> loaded_;
    std::map<const void*, Symbol> symbols_;
    std::map<const void*, device::Function> functions_;
};

} // namespace atlas::runtime
