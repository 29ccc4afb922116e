"""The lines of business that kb can tell from names alone. A new one is one entry."""

from collections.abc import Iterable
from typing import NamedTuple

from kb.sources.names import words


class Industry(NamedTuple):
    name: str
    # In the singular. Words that software of any kind has, such as `order`, `account` or `policy`, are left out.
    signs: str
    # Its standard concepts, as an encyclopedia titles them.
    concepts: str


INDUSTRIES = (
    Industry(
        "E-commerce",
        "cart basket checkout product catalog catalogue shipping shipment coupon sku wishlist storefront payment shop",
        "Stock keeping unit; Order fulfillment; Payment gateway; Chargeback; Return merchandise authorization",
    ),
    Industry(
        "Banking",
        "bank ledger deposit withdrawal iban loan overdraft kyc balance payee beneficiary repayment",
        "Double-entry bookkeeping; Know your customer; Clearing (finance); International Bank Account Number",
    ),
    Industry(
        "Securities trading",
        "trade trading portfolio ticker dividend orderbook brokerage equity holding backtest",
        "Order book; Settlement (finance); Bid–ask spread; Corporate action",
    ),
    Industry(
        "Insurance",
        "insurance insured insurer policyholder claim premium underwriting deductible coverage peril",
        "Underwriting; Deductible; Reinsurance; Subrogation; Loss ratio",
    ),
    Industry(
        "Healthcare",
        "patient diagnosis prescription medication clinic clinical doctor practitioner encounter allergy fhir hospital",
        "Electronic health record; Fast Healthcare Interoperability Resources; Protected health information; Triage",
    ),
    Industry(
        "Veterinary care",
        "vet veterinarian pet clinic petclinic breed vaccination visit",
        "Veterinary medicine; Microchip implant (animal); Vaccination schedule",
    ),
    Industry(
        "Education",
        "student course teacher enrollment enrolment lesson quiz grade classroom curriculum school exam",
        "Learning management system; Student information system; Rubric (academic); Formative assessment",
    ),
    Industry(
        "Travel",
        "booking reservation hotel flight itinerary passenger airline airport fare trip",
        "Passenger name record; Global distribution system; Yield management; Overselling",
    ),
    Industry(
        "Logistics",
        "shipment carrier warehouse freight parcel cargo consignment fleet pallet courier waybill",
        "Bill of lading; Incoterms; Cross-docking; Proof of delivery",
    ),
    Industry(
        "Food service",
        "restaurant menu dish kitchen meal courier waiter recipe ingredient",
        "Point of sale; Online food ordering; Food allergy; Menu engineering",
    ),
    Industry(
        "Human resources",
        "employee payroll salary applicant candidate vacancy timesheet recruiter interview payslip",
        "Payroll; Applicant tracking system; Onboarding; Performance appraisal",
    ),
    Industry(
        "Real estate",
        "landlord lease rent apartment mortgage realtor tenancy listing",
        "Lease; Escrow; Multiple listing service; Conveyancing",
    ),
    Industry(
        "Advertising",
        "advertiser campaign impression creative bid bidder placement audience",
        "Real-time bidding; Cost per mille; Click-through rate; Frequency capping",
    ),
    Industry(
        "Energy",
        "meter tariff kwh inverter solar electricity turbine charger",
        "Smart meter; Demand response; Net metering; Load profile",
    ),
)


def signs_in(names: Iterable[str]) -> dict[Industry, dict[str, str]]:
    """For each industry, each of its signs that is there, with the first name that has it."""
    first: dict[str, str] = {}
    for name in names:
        for word in words(name):
            # Names of services are often written as one word.
            bare = word.removesuffix("service")
            for form in (bare, bare.removesuffix("s"), bare.removesuffix("es"), bare.removesuffix("ies") + "y"):
                first.setdefault(form, name)
    return {one: {sign: first[sign] for sign in one.signs.split() if sign in first} for one in INDUSTRIES}
