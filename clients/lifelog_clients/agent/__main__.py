from lifelog_clients.agent.cli import main

main()
