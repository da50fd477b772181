FormKey: 000810:Ferry.esp
