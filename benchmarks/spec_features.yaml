# Features, each with the services whose code must change for it. Model-labelled, before any of them was run.
open-telemetry/opentelemetry-demo:
  Accept American Express cards: [payment]
  Offer express shipping at a higher price: [shipping, checkout, frontend]
  Put the delivery date in the order confirmation email: [email, checkout, shipping]
  Let shoppers remove a single item from the cart: [cart, frontend]
  Stop recommending products that are out of stock: [recommendation, product-catalog]
  Flag unusually large orders as possible fraud: [fraud-detection]
spring-petclinic/spring-petclinic-microservices:
  Record which vet saw the pet at each visit: [visits-service, api-gateway]
  Store an email address for each owner: [customers-service, api-gateway]
  Filter veterinarians by specialty: [vets-service, api-gateway]
  Let the chat assistant book a visit: [genai-service]
